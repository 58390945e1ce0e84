#pragma once

#include <stdexcept>
#include <string_view>

namespace pmuscope {

// Something could not be done: exit status 1. The message names the cause and the remedy.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Wrong usage or configuration: exit status 2.
class UsageError : public Error {
 public:
  using Error::Error;
};

// "cannot OPERATION: STRERROR; REMEDY"
Error system_failure(std::string_view operation, int error_number, std::string_view remedy = {});

}  // namespace pmuscope
