#pragma once

#include "web/http.h"
#include "web/scrape_slots.h"
#include "web/server.h"

namespace pmuscope {

bool is_health_check(const httplib::Request& request);

// What each path answers.
class Pages {
 public:
  explicit Pages(Routes routes) : routes_(std::move(routes)) {}

  void answer(Connection& connection, const httplib::Request& request, httplib::Response& response);

 private:
  void scrape(Connection& connection, const httplib::Request& request, httplib::Response& response);

  const Routes routes_;
  ScrapeSlots slots_;
};

}  // namespace pmuscope
