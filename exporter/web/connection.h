#pragma once

#include "base/duration.h"

namespace pmuscope {

// A client's connection, as far as any thread may use it.
class Connection {
 public:
  virtual ~Connection() = default;

  // Since when it has been waiting for the client to send or read; Time::max() if it is not.
  virtual Time waiting_since() const = 0;

  // Closes it soon, and does not wait for that.
  virtual void interrupt() = 0;
};

}  // namespace pmuscope
