#include "profiling/stack/own_code.h"

#include <gtest/gtest.h>

namespace pmuscope {
namespace {

const std::map<std::string, Ownership> kScripts = {{"own", Ownership::kOwn},
                                                   {"package", Ownership::kPackage},
                                                   {"standard", Ownership::kStandardLibrary}};

// Each frame is a function's name and its file's path, or "" for JIT code. Innermost first. A
// script's path is "own", "package" or "standard".
std::string caller_in(const std::vector<std::pair<std::string, std::string>>& stack,
                      OwnRules rules = {}) {
  Profile profile{.samples = {{.count = 1, .weight = 1}}};
  for (const auto& [name, path] : stack) {
    const auto index = static_cast<uint32_t>(profile.functions.size());
    const size_t source =
        std::ranges::find(profile.sources, path, &CodeSource::path) - profile.sources.begin();
    if (source == profile.sources.size()) {
      profile.sources.push_back({.kind = path.empty() ? FrameKind::kJit : FrameKind::kNative,
                                 .name = path.substr(path.rfind('/') + 1),
                                 .path = path,
                                 .is_static = path == "/static"});
      if (const auto rank = kScripts.find(path); rank != kScripts.end()) {
        profile.sources.back().kind = FrameKind::kScript;
        profile.sources.back().ownership = rank->second;
      }
    }
    profile.functions.push_back({name, source});
    profile.locations.push_back({index});
    profile.samples[0].frames.push_back(index);
  }
  const std::optional<Frame> frame =
      OwnCode(profile, std::move(rules)).innermost(profile.samples[0]);
  return frame ? frame_name(profile, *frame) : "[no own code]";
}

bool is_own(const std::string& name, const std::string& path = "/shop") {
  return caller_in({{name, path}}) == name;
}

TEST(OwnCode, PassesOverLibrariesAndRuntimes) {
  EXPECT_EQ(
      caller_in(
          {{"deflate", "/usr/lib/libz.so.1"}, {"pack", "/opt/libshop.so"}, {"main", "/shop"}}),
      "pack");
  EXPECT_EQ(caller_in({{"void std::sort<int*>(int*, int*)", "/shop"},
                       {"operator new(unsigned long)", "/shop"},
                       {"std::vector<int> (anonymous namespace)::mine<int>()", "/shop"}}),
            "std::vector<int> (anonymous namespace)::mine<int>()");
  EXPECT_EQ(caller_in({{"sysmalloc", "/static"}, {"qsort", "/static"}, {"mine", "/static"}}),
            "mine");
  EXPECT_EQ(caller_in({{"send", "/shop"}}), "send");
  EXPECT_EQ(caller_in({{"runtime.mallocgc", "/go"}, {"main.serve", "/go"}}), "main.serve");
  EXPECT_EQ(caller_in({{"memset", "/lib/libc.so.6"}}), "[no own code]");
}

TEST(OwnCode, AnInterpreterWorksForItsJitCode) {
  EXPECT_EQ(
      caller_in({{"list_sort", "/bin/python3"}, {"py::rank:a.py", ""}, {"main", "/bin/python3"}}),
      "py::rank:a.py");
  EXPECT_EQ(caller_in({{"list_sort", "/bin/python3"}, {"main", "/bin/python3"}}), "list_sort");
  EXPECT_EQ(caller_in({{"resize", "/app/sharp.node"}, {"JS:*shrink a.js:1", ""}}), "resize");
  EXPECT_EQ(
      caller_in(
          {{"Interpreter", ""}, {"int java.lang.String.hashCode()", ""}, {"void Shop.pay()", ""}}),
      "void Shop.pay()");
}

TEST(OwnCode, AScriptsApplicationRanksAboveItsPackagesAndThoseAboveItsLibrary) {
  std::vector<std::pair<std::string, std::string>> stack = {
      {"list_sort", "/bin/python3"},
      {"dot", "/venv/site-packages/numpy/core.so"},
      {"loads", "standard"},
      {"query", "package"},
      {"free", "own"},
      {"serve", "package"},
      {"main", "own"}};
  EXPECT_EQ(caller_in(stack), "free");
  EXPECT_EQ(caller_in(stack, {.not_own = Pattern("free")}), "main");
  EXPECT_EQ(caller_in(stack, {.own = Pattern("numpy|own")}), "dot");
  stack.resize(4);
  EXPECT_EQ(caller_in(stack), "query");
  stack.resize(3);
  EXPECT_EQ(caller_in(stack), "loads");
  EXPECT_EQ(caller_in({{"blur", "/app/_filters.so"}, {"upload", "own"}}), "blur");
}

TEST(OwnCode, AStaticProgramsCLibraryIsNotItsOwn) {
  for (const char* name : {"hack_digit", "printf_positional", "_itoa_word", "round_and_return",
                           "msort_with_tmp.part.0", "fmt_fp", "printf_core", "pow", "abort.cold"}) {
    EXPECT_FALSE(is_own(name, "/static")) << name;
    EXPECT_TRUE(is_own(name)) << name;
  }
  EXPECT_TRUE(is_own("_PyEval_EvalFrameDefault", "/static"));
}

TEST(OwnCode, APlainNameIsTheCLibrarysUnlessOwnCodeCallsIt) {
  EXPECT_EQ(caller_in({{"pad.part.0", "/static"}, {"vfprintf", "/static"}, {"mine", "/static"}}),
            "mine");
  EXPECT_EQ(
      caller_in(
          {{"parse_expression", "/static"}, {"parse_branch", "/static"}, {"mine", "/static"}}),
      "parse_expression");
}

TEST(OwnCode, GosStandardLibraryIsNotOwnButEveryModuleIs) {
  for (const char* name :
       {"fmt.Sprintf", "net/http.(*conn).serve", "encoding/json.Marshal",
        "sync/atomic.(*Value).Load", "slices.SortFunc[go.shape.struct { shop/cart.id int }]",
        "aeshashbody", "vendor/golang.org/x/net/http2/hpack.HuffmanDecode",
        "type:.eq.shop/cart.Item", "type..hash.main.key"}) {
    EXPECT_FALSE(is_own(name, "/static")) << name;
  }
  for (const char* name :
       {"main.main", "shop/cart.(*Cart).Add", "go.uber.org/zap.New", "github.com/shop/net/http.Get",
        "sort.part.0", "hash.isra.0", "index_of"}) {
    EXPECT_TRUE(is_own(name, "/static")) << name;
  }
}

TEST(OwnCode, RustsTraitsAreOwnIfTheTypeOrTheTraitIs) {
  EXPECT_FALSE(is_own("<str as core::fmt::Display>::fmt"));
  EXPECT_FALSE(is_own("<&mut alloc::vec::Vec<shop::Item> as core::fmt::Debug>::fmt"));
  EXPECT_FALSE(is_own("core::ptr::drop_in_place<shop::Cart>"));
  EXPECT_TRUE(is_own("<shop::Cart as core::fmt::Display>::fmt"));
  EXPECT_TRUE(is_own("<alloc::vec::Vec<T> as shop::Price>::total"));
  EXPECT_TRUE(is_own("core::Engine::run(int)"));
}

TEST(OwnCode, NothingInNodeIsOwn) {
  EXPECT_EQ(
      caller_in({{"deflate", "/bin/node"}, {"uv__work", "/bin/node"}, {"worker", "/bin/node"}}),
      "[no own code]");
  EXPECT_FALSE(is_own("v8::internal::Scavenger::Process(v8::JobDelegate*)"));
  EXPECT_FALSE(is_own("uv_run"));
  EXPECT_TRUE(is_own("node::verify_block", "/bin/node"));
  EXPECT_TRUE(is_own("uv_resolver::solve"));
}

TEST(OwnCode, AnInterpreterInALibraryIsLikeOneInAProgram) {
  const std::string ruby = "/usr/lib/libruby-3.1.so.3.1";
  EXPECT_EQ(
      caller_in({{"memset", "/lib/libc.so.6"}, {"rb_str_times", ruby}, {"main", "/bin/ruby"}}),
      "rb_str_times");
  EXPECT_EQ(caller_in({{"list_sort", "/opt/libpython3.12.so"}, {"py::rank:a.py", ""}}),
            "py::rank:a.py");
}

TEST(OwnCode, PatternsSeeNamesAndPaths) {
  const std::vector<std::pair<std::string, std::string>> stack = {{"deflate", "/usr/lib/libz.so.1"},
                                                                  {"", "/opt/libshop.so"},
                                                                  {"pack", "/shop"},
                                                                  {"main", "/shop"}};
  EXPECT_EQ(caller_in(stack, {.own = Pattern("libz")}), "deflate");
  EXPECT_EQ(caller_in(stack, {.not_own = Pattern("unknown")}), "pack");
  EXPECT_EQ(caller_in(stack, {.own = Pattern("^/shop"), .not_own = Pattern("^pack$")}), "main");
}

}  // namespace
}  // namespace pmuscope
