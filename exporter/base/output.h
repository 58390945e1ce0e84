#pragma once

#include <unistd.h>

#include <string>
#include <string_view>

#include "base/fd.h"

namespace pmuscope {

// Where a report goes. A file is opened at once, so that a bad path is found before a long run,
// and keeps its old content until there is a report to replace it.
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

 private:
  int descriptor() const { return file_ ? file_.get() : stream_; }

  int stream_;
  std::string path_;
  Fd file_;
  bool created_ = false;
  bool written_ = false;
};

// One printable line on standard error.
void tell_user(std::string_view message);

}  // namespace pmuscope
