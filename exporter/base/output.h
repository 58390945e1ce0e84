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

  // Like write(), but if the file cannot be written, prints the report before throwing.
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

// Blocks until all of the text is written. Returns false if a write fails.
bool write_all(int descriptor, std::string_view text);

// Opens /dev/null in place of each closed standard stream. Otherwise the next file opened would get
// that descriptor, and our messages would be written into it.
void occupy_closed_streams();

// Writes one printable line to standard error, and ignores a failure.
void tell_user(std::string_view message);

}  // namespace pmuscope
