#include "workload/names.h"

namespace pmuscope {

struct NameDirectory::State {};

NameDirectory::NameDirectory(const KubernetesOptions&) {}

NameDirectory::~NameDirectory() = default;

CgroupNames NameDirectory::names(std::string_view path) const { return names_from_path(path); }

uint64_t NameDirectory::version() const { return 0; }

}  // namespace pmuscope
