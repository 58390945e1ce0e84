#include "base/log.h"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <string>

namespace pmuscope {
namespace {

// Logs far more than a pipe and the backlog hold. Returns the pipe's end that nobody has read.
int log_into_an_unread_pipe() {
  std::array<int, 2> ends{};
  if (::pipe(ends.data()) != 0 || ::dup2(ends[1], STDERR_FILENO) < 0) std::abort();
  ::alarm(60);
  log::configure_for_server("info", "logfmt");
  for (int line = 0; line < 2000; ++line) log::info(std::string(1000, 'x'));
  std::fputs("as a library writes\n", stderr);
  return ends[0];
}

TEST(ServerLogDeathTest, AFullPipeBlocksNeitherLoggingNorExit) {
  EXPECT_EXIT((log_into_an_unread_pipe(), std::exit(0)), testing::ExitedWithCode(0), "");
}

TEST(ServerLogDeathTest, SaysThatLinesWereDroppedOnceItIsReadAgain) {
  const auto read_until_told = [](int pipe) {
    ::fcntl(pipe, F_SETFL, O_NONBLOCK);
    std::string text;
    std::array<char, 4096> piece;
    while (text.find(" log lines were dropped") == text.npos) {
      const ssize_t size = ::read(pipe, piece.data(), piece.size());
      if (size > 0) {
        text.append(piece.data(), static_cast<size_t>(size));
      } else {
        ::usleep(10'000);
        log::info("later");
      }
    }
    std::exit(0);
  };
  EXPECT_EXIT(read_until_told(log_into_an_unread_pipe()), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace pmuscope
