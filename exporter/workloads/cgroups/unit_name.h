#pragma once

#include <string>
#include <string_view>

namespace pmuscope {

// Slices only group units, so they are not among these.
bool is_systemd_unit(std::string_view name);

// The unit's name without the part that is new for each connection, login or run.
std::string lasting_unit_name(std::string_view unit);

// Whether this is a service whose name suits a container in it. An engine's does not, as it holds
// the containers of many.
bool is_containers_own_service(std::string_view unit);

// The machine that this unit of systemd-nspawn or systemd-machined holds. Empty for other units.
std::string machine_of_unit(std::string_view unit);

}  // namespace pmuscope
