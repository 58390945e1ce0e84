#include "profiling/stack/short_names.h"

#include <gmock/gmock.h>

#include <array>
#include <random>

namespace pmuscope {
namespace {

using testing::ElementsAre;

// In the order of the whole names.
std::vector<std::string> shown(const std::set<std::string>& names) {
  std::vector<std::string> forms;
  for (const auto& [name, form] : distinct_short_names(names)) forms.push_back(form);
  return forms;
}

TEST(ShortName, KeepsTheScopesAndTheFunctionsOwnName) {
  const std::map<std::string, std::string> cases = {
      {"shop::Cart<int, std::less<int> >::add(std::pair<int, int> const&) const &",
       "shop::Cart::add"},
      {"std::vector<int> const& (anonymous namespace)::mine<int>()", "(anonymous namespace)::mine"},
      {"Cart::name[abi:cxx11]() const", "Cart::name"},
      {"Cart::~Cart() [clone .cold]", "Cart::~Cart [clone .cold]"},
      {"operator new[](unsigned long)@plt", "operator new[]@plt"},
      {"bool operator< <int>(Box<int>, Box<int>)", "operator<"},
      {"std::ostream& operator<< <char>(std::ostream&, char)", "operator<<"},
      {"Box<int>::operator->() const", "Box::operator->"},
      {"Box<int>::operator unsigned long() const", "Box::operator unsigned long"},
      {"std::function<void (int)>::operator()(int) const", "std::function::operator()"},
      {"Cart::sum(int) const::{lambda(int (*)())#2}::operator()(int) const",
       "Cart::sum::{lambda#2}::operator()"},
      {"decltype (({parm#1}.size)()) length<Cart>(Cart&)", "length"},
      {"decltype(auto) std::get<0>(Cart&)", "std::get"},
      {"int (*&std::get<int (*)(char)>(Box&))(char)", "std::get"},
      {"std::enable_if<(3)<(4), void>::type fill<3>()", "fill"},
      {"void call<&Cart::operator()>(int)", "call"},
      {"non-virtual thunk to Cart::pay(int)", "non-virtual thunk to Cart::pay"},
      {"void sort<std::vector<std::pair<int, ...", "sort"},
      {"<shop::Cart<T> as core::convert::From<u8>>::from",
       "<shop::Cart as core::convert::From>::from"},
      {"core::slice::<impl [T]>::sort_by::<fn(u8) -> bool>::{closure#0}",
       "core::slice::<impl [T]>::sort_by::{closure#0}"},
      {"int[] com.shop.Cart.prices(java.lang.String, int)", "com.shop.Cart.prices"},
      {"void com.shop.Cart.<init>()", "com.shop.Cart.<init>"}};
  for (const auto& [whole, bare] : cases) EXPECT_EQ(short_name(whole), bare);
}

TEST(ShortName, LeavesOtherNamesAlone) {
  for (const char* name :
       {"", "main", "net/http.(*conn).serve", "JS:*shrink /app/a (1).js:1:2", "RegExp:(a|b)",
        "py::<module>:/app/a.py", "[unknown] in a(1)", "StubRoutines (1)", "f(int", "f<int",
        "TLS wrapper function for cache<int>", "</script><script>alert(1)</script>"}) {
    EXPECT_EQ(short_name(name), name);
  }
}

TEST(ShortName, NamesakesKeepWhatTellsThemApart) {
  EXPECT_THAT(shown({"add(int)", "add(std::vector<int>)", "add(int) const", "pay(int)"}),
              ElementsAre("add(int)", "add(int) const", "add(std::vector)", "pay"));
  EXPECT_THAT(shown({"void Box<int>::clear()", "void Box<long>::clear()"}),
              ElementsAre("Box<int>::clear", "Box<long>::clear"));
  const std::string wide(200, 'x');
  EXPECT_THAT(shown({"Box<" + wide + ", 1>::clear()", "Box<" + wide + ", 2>::clear()"}),
              ElementsAre("Box::clear #1", "Box::clear #2"));
  EXPECT_THAT(shown({wide + "::get()", wide + "::set()"}),
              ElementsAre(testing::EndsWith("x::get"), testing::EndsWith("x::set")));
}

TEST(ShortName, NoTwoNamesLookAlikeWhateverTheirBytes) {
  const std::array parts = {"a", "b", "::",       "<",   ">",        "(",      ")",     " ",
                            "{", "}", "operator", "...", "{lambda(", " const", "[abi:", "]"};
  std::minstd_rand random(1);
  std::set<std::string> names;
  while (names.size() < 5000) {
    std::string name;
    for (size_t count = random() % 9; count > 0; --count) name += parts.at(random() % parts.size());
    names.insert(name);
  }
  const std::vector<std::string> forms = shown(names);
  EXPECT_EQ(std::set(forms.begin(), forms.end()).size(), names.size());
}

TEST(CutName, NeverLosesTheFunctionsOwnName) {
  EXPECT_EQ(cut_name("Box<int>::add(int)", 18), "Box<int>::add(int)");
  EXPECT_EQ(cut_name("Box<int>::add(long)", 18), "Box<int>::add(long...");
  EXPECT_EQ(cut_name("Box<unsigned long>::add(int)", 18), "Box::add");
  EXPECT_EQ(cut_name("a_name_without_any_list", 6), "a_name...");
}

TEST(ShortNames, OfScriptsStayAsTheyAre) {
  for (const char* name :
       {"<module>@shop.py", "Cart.total.<locals>.<genexpr>@cart.py:12", "Cart#<=>", "Cart#<<",
        "block (2 levels) in Cart#add", "block in <main>@app.rb:3", "<top (required)>@a.rb",
        "{closure}@cart.php:7", "<anonymous>@cart.js:9", "[JVM garbage collector]"})
    EXPECT_EQ(short_name(name), name);
}

}  // namespace
}  // namespace pmuscope
