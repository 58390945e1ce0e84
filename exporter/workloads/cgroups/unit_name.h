#pragma once

#include <string>
#include <string_view>

namespace pmuscope {

// False for a slice, which only groups other units.
bool is_systemd_unit(std::string_view name);

// The unit's name without the part that is new for each connection, login or run.
std::string stable_unit_name(std::string_view unit);

// Whether a container inside this service should take the service's name. False for a container
// engine or a user's manager, which hold the containers of many workloads.
bool is_containers_own_service(std::string_view unit);

// The machine that this unit of systemd-nspawn or systemd-machined holds. Empty for other units.
std::string machine_of_unit(std::string_view unit);

}  // namespace pmuscope
