#pragma once

#include <unistd.h>

#include <string>
#include <string_view>

#include "base/fd.h"

namespace pmuscope {

// Where a report goes. A file is opened at once, so that a bad path is found before a long run,
// and keeps its old content until there is a whole report to replace it.
class Output {
 public:
  // An empty path means the given standard stream, and "-" standard output. Throws Error.
  explicit Output(int stream, const std::string& path = {});
  Output(const Output&) = delete;
  ~Output();

  bool is_standard_output() const { return !file_ && stream_ == STDOUT_FILENO; }
  bool shares_file_with(const Output& other) const;

  // Throws Error.
  void write(std::string_view text);

  // The same, but a report that its file cannot take first goes to the standard stream.
  void write_or_show(std::string_view text);

 private:
  int descriptor() const { return file_ ? file_.get() : stream_; }
  bool replace_file(std::string_view text);
  void overwrite_file(std::string_view text);

  int stream_;
  std::string path_;
  std::string real_path_;  // without links; empty unless it is a regular file
  Fd file_;
  bool created_ = false;
  bool written_ = false;
};

// Keeps files from getting the number of a standard stream that is closed, and with it our
// messages.
void occupy_closed_streams();

// One printable line on standard error, if that takes it.
void tell_user(std::string_view message);

}  // namespace pmuscope
