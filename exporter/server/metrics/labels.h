#pragma once

#include <string>

#include "counting/ledger/snapshot.h"
#include "server/metrics/family_writer.h"

namespace pmuscope {

// Leaves out a label whose value is empty.
void add_if_known(Labels& labels, const std::string& name, const std::string& value);

// The labels that every series of a cgroup has.
Labels cgroup_labels(const CgroupTotals& cgroup);

}  // namespace pmuscope
