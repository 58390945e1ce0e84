#include "events/names/cpu_table.h"

#include "base/pattern.h"

namespace pmuscope {

bool id_matches(std::string_view pattern, const std::string& cpu_id) {
  return Pattern(std::string(pattern)).matches_all_of(cpu_id);
}

// To add a CPU, add its id to a row, or a row to the table; CONTRIBUTING.md shows how. The numbers
// are the vendors', as in Linux's tools/perf/pmu-events/arch. On x86 a config is
// event | umask << 8 | cmask << 24, with a umask's upper byte at bit 40.
//
// The vendors' events differ in meaning. A walk is one that completed on Intel, one that was
// requested on AMD, and one that read memory on Arm. Intel lists no walk cycles for E-cores, so the
// table uses WALK_PENDING with cmask=1, which is how Intel defines them for P-cores. A cycle with
// both a load's walk and a store's walk counts twice. Neoverse V3 counts a cycle once for each
// walk.
const std::vector<CpuRow>& cpu_table() {
  // clang-format off
  //                                   itlb-walks dtlb-walks      itlb-walk-cycles dtlb-walk-cycles      itlb-stlb-hits   dtlb-stlb-hits
  static const TlbConfigs skylake     = {{{0x0e85}, {0x0e08, 0x0e49}, {0x1001085}, {0x1001008, 0x1001049}, {0x2085},        {0x2008, 0x2049}}};
  static const TlbConfigs golden_cove = {{{0x0e11}, {0x0e12, 0x0e13}, {0x1001011}, {0x1001012, 0x1001013}, {0x2011},        {0x2012, 0x2013}}};
  static const TlbConfigs lion_cove   = {{{0x0e11}, {0x0e12, 0x0e13}, {0x1001011}, {0x1001012, 0x1001013}, {0x10000002011}, {0x30000002012, 0x30000002013}}};
  static const TlbConfigs gracemont   = {{{0x0e85}, {0x0e08, 0x0e49}, {},          {},                     {},              {}}};
  static const TlbConfigs zen         = {{{0xff85}, {0xf045},         {},          {},                     {0x0084},        {0x0f45}}};
  static const TlbConfigs arm         = {{{0x0035}, {0x0034},         {},          {},                     {},              {}}};
  static const TlbConfigs arm_v3      = {{{0x0035}, {0x0034},         {0x8129},    {0x8128},               {},              {}}};

  // The first row that fits a core wins. A hybrid CPU's performance core comes first.
  static const std::vector<CpuRow> table = {
    {"Skylake to Comet Lake",             "GenuineIntel-6-(4E|5E|8E|9E|A5|A6)", "",             "skl",         skylake},
    {"Skylake-SP, Cascade Lake",          "GenuineIntel-6-55",                  "",             "clx skx",     skylake},
    {"Ice Lake, Tiger Lake, Rocket Lake", "GenuineIntel-6-(7D|7E|8C|8D|A7)",    "",             "icl",         skylake},
    {"Ice Lake-SP",                       "GenuineIntel-6-(6A|6C)",             "",             "icx",         skylake},
    {"Sapphire Rapids, Emerald Rapids",   "GenuineIntel-6-(8F|CF)",             "",             "spr",         golden_cove},
    {"Granite Rapids",                    "GenuineIntel-6-(AD|AE)",             "",             "gnr",         golden_cove},
    {"Alder Lake, Raptor Lake P-core",    "GenuineIntel-6-(97|9A|B7|BA|BF)",    "cpu_core",     "adl_glc spr", golden_cove},
    {"Alder Lake, Raptor Lake E-core",    "GenuineIntel-6-(97|9A|B7|BA|BF)",    "cpu_atom",     "adl_grt",     gracemont},
    {"Meteor Lake P-core",                "GenuineIntel-6-(AA|AC|B5)",          "cpu_core",     "",            golden_cove},
    {"Meteor Lake E-core",                "GenuineIntel-6-(AA|AC|B5)",          "cpu_atom",     "",            skylake},
    {"Arrow Lake, Lunar Lake P-core",     "GenuineIntel-6-(BD|C5|C6)",          "cpu_core",     "",            lion_cove},
    {"Arrow Lake, Lunar Lake E-core",     "GenuineIntel-6-(BD|C5|C6)",          "cpu_atom",     "",            skylake},
    {"Arrow Lake low-power core",         "GenuineIntel-6-C5",                  "cpu_lowpower", "",            skylake},
    {"Snow Ridge, Elkhart Lake",          "GenuineIntel-6-(86|96|9C)",          "",             "tmt",         skylake},
    {"Alder Lake-N",                      "GenuineIntel-6-BE",                  "",             "adl_grt",     gracemont},
    {"Sierra Forest, Grand Ridge",        "GenuineIntel-6-(AF|B6)",             "",             "",            skylake},

    {"Zen, Zen+",      "AuthenticAMD-23-[12]?.|HygonGenuine-24-.+", "", "amd64_fam17h_zen1", zen},
    {"Zen 2",          "AuthenticAMD-23-.+",                        "", "amd64_fam17h_zen2", zen},
    {"Zen 3",          "AuthenticAMD-25-[2345]?.",                  "", "amd64_fam19h_zen3", zen},
    {"Zen 4",          "AuthenticAMD-25-.+",                        "", "amd64_fam19h_zen4", zen},
    {"Zen 5",          "AuthenticAMD-26-[12467]?.",                 "", "amd64_fam1ah_zen5", zen},
    {"Zen 6",          "AuthenticAMD-26-.+",                        "", "",                  zen},

    {"Neoverse N1",    "0x410fd0c0",            "", "arm_n1", arm},
    {"Neoverse N2",    "0x410fd490|0x6d0fd490", "", "arm_n2", arm},
    {"Neoverse N3",    "0x410fd8e0",            "", "arm_n3", arm},
    {"Neoverse V1",    "0x410fd400",            "", "arm_v1", arm},
    {"Neoverse V2",    "0x410fd4f0",            "", "arm_v2", arm},
    {"Neoverse V3",    "0x410fd8[34]0",         "", "arm_v3", arm_v3},
    {"AmpereOne",      "0xc00fac[34]0",         "", "",       arm},
    {"Cortex-A and X", "0x410fd(05|0a|0b|0d|41|44|46|47|48|4b|4c)0", "", "", arm},
  };
  // clang-format on
  return table;
}

std::vector<const CpuRow*> rows_for_cpu(const std::string& cpu_id) {
  std::vector<const CpuRow*> rows;
  for (const CpuRow& row : cpu_table()) {
    if (!id_matches(row.ids, cpu_id)) continue;
    rows.push_back(&row);
    if (row.pmu.empty()) break;
  }
  return rows;
}

}  // namespace pmuscope
