#include "events/vendor.h"

namespace pmuscope {

std::optional<Encoding> vendor_event(const std::string&, const Pmu&, const Machine&) { return {}; }
bool is_vendor_event(const std::string&) { return false; }
std::vector<std::string> vendor_event_names(const Machine&) { return {}; }

}  // namespace pmuscope
