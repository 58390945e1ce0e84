#pragma once

#include <map>
#include <string>

namespace pmuscope::test {

using LabelMap = std::map<std::string, std::string>;

// A parsed exposition. Invalid UTF-8 or a duplicate series fails the test.
class Scrape {
 public:
  Scrape() = default;
  explicit Scrape(const std::string& text);

  // Of the family's series that have these labels.
  double sum(const std::string& family, const LabelMap& labels = {}) const;
  size_t count(const std::string& family, const LabelMap& labels = {}) const;

  // Shorthands, by an event's stem.
  double node(const std::string& stem) const;
  double cgroup(const std::string& stem, const std::string& path) const;
  double process(const std::string& stem, const std::string& path, const std::string& comm) const;

  // Fails the test if a counter has fallen, or if the increases of an event that was counted all
  // the time do not add up from processes to cgroups to the node, or a wait's causes to the wait.
  void expect_follows(const Scrape& earlier) const;

  const std::string& text() const { return text_; }

 private:
  using Family = std::map<LabelMap, double>;

  const Family& family(const std::string& name) const;
  std::map<std::string, double> increases_by_cgroup(const Scrape& earlier,
                                                    const std::string& name) const;

  std::string text_;
  std::map<std::string, Family> families_;
};

}  // namespace pmuscope::test
