#include "workloads/programs/program.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "base/error.h"
#include "base/text.h"

namespace pmuscope::test {
namespace {

// Spaces separate the arguments, and a ~ stands for a space within one.
std::string command_line(std::string words) {
  std::ranges::replace(words, ' ', '\0');
  std::ranges::replace(words, '~', ' ');
  return words + '\0';
}

ProgramNamer namer_with(const std::vector<std::string_view>& rules) {
  ProgramNamer namer;
  namer.set_rules(rules);
  return namer;
}

TEST(Program, IsWhatTheInterpreterRuns) {
  for (const auto& [line, program] : std::vector<std::pair<const char*, const char*>>{
           {"python3 /srv/app.py --password=x", "app.py"},
           {"/usr/bin/python3.12 -uB -W ignore -Xdev app.py", "app.py"},
           {"python3 -m http.server 80", "http.server"},
           {"python3 -Imcelery worker", "celery"},
           {"/usr/bin/env A=b python3 job.py", "job.py"},
           {"java -Xmx1g -Dpassword=x -jar /opt/shop.jar x", "shop.jar"},
           {"java -cp a.jar:b.jar --add-opens m/p=ALL com.shop.Main x", "com.shop.Main"},
           {"java -p mods -m shop/com.shop.Main", "shop/com.shop.Main"},
           {"node --max-old-space-size=512 -r dotenv/config server.js", "server.js"},
           {"ruby3.1 -Ilib -r json -W0 bin/rails s", "rails"},
           {"perl -w -I lib -Mstrict report.pl", "report.pl"},
           {"php8.2 -d memory_limit=1G artisan queue:work", "artisan"},
           {"php -f cron.php", "cron.php"},
           {"dotnet exec --depsfile a.json Shop.dll", "Shop.dll"},
           {"bash -euo pipefail ./deploy.sh", "deploy.sh"},
           {"sh +e -- backup", "backup"},
           {"node --max_old_space_size=512 --expose_gc --inspect=:9229 bin/www", "www"},
           {"node /app/node_modules/@shop/cli/run", "run"},
           {"java --illegal-access=permit Main", "Main"},
           {"ruby --yjit-mem-size=64 --parser=prism bin/rails", "rails"},
           {"java -XX:OnError=kill~%p -jar shop.jar x", "shop.jar"},
           {"java -XX:OnError=kill~%p com.shop.Main x", "com.shop.Main"},
           {"python3 -W ignore:is~old -m celery x", "celery"},
       }) {
    EXPECT_EQ(ProgramNamer().program_of(command_line(line)), program) << line;
  }
}

TEST(Program, IsAbsentWhereTheNextWordCouldBeASecret) {
  for (const char* line : {
           "python3",
           "python3 -c secret",
           "python3 -uc secret",
           "python3 - secret",
           "python3 --unknown secret",
           "java @options secret",
           "java --unknown secret Main",
           "node -e secret",
           "node --eval=1 secret",
           "node --unknown secret app.js",
           "node https://user:secret@host/app.js",
           "ruby -ne secret",
           "perl -le secret",
           "perl -E secret",
           "php -r secret",
           "php -- secret",
           "dotnet user-secrets set key secret",
           "bash -lc secret",
           "sh -s secret",
           "bash /dev/fd/63",
           "python3:~worker~secret",
           "mysql secret",
           "sshpass secret",
       }) {
    EXPECT_EQ(ProgramNamer().program_of(command_line(line)), "") << line;
  }
  // The line was cut within this argument.
  EXPECT_EQ(ProgramNamer().program_of(command_line("python3") + "/home/secret"), "");
}

TEST(Program, IsAbsentAfterAnOptionThatMayTakeTheScriptsPlace) {
  for (const char* line : {
           "node --snapshot-blob=cli.blob secret",
           "node --snapshot_blob=cli.blob secret.js",
           "node --snapshot-blob cli.blob secret",
           "node --experimental-sea-config=sea.json secret",
           "node --run=build secret",
           "node --unknown=1 secret",
           "java --describe-module=shop secret",
           "java -XX:CRaCRestoreFrom=saved secret",
           "ruby --unknown=1 secret",
           "dash -o stdin secret",
           "zsh -o SHIN_STDIN secret",
       }) {
    EXPECT_EQ(ProgramNamer().program_of(command_line(line)), "") << line;
  }
}

TEST(Program, OnlyAVersionMayFollowAnInterpretersName) {
  const auto program = [](std::string_view name, const char* word) {
    return ProgramNamer().program_of(command_line("/bin/" + std::string(name) + ' ' + word));
  };
  for (const std::string_view name :
       split("python2 python3.13t python3.6m python311 python3.11-dbg pypy3.9 platform-python3.6 "
             "ruby3.1 ruby27 perl5.36.0 perl5.36-x86_64-linux-gnu php8 php82 php8.2 ksh93",
             ' ')) {
    EXPECT_EQ(program(name, "job"), "job") << name;
  }
  for (const std::string_view name :
       split("php2json php2 node1 node01 node100 node2vec python2to3 python3-config python1 "
             "python3.11-config perl2exe perl6 ruby2d ruby1 java8x sh1 bash2",
             ' ')) {
    EXPECT_EQ(program(name, "secret"), "") << name;
    EXPECT_EQ(program(name, "secret.js"), "") << name;
  }
  // The members of a cluster have such names too.
  EXPECT_EQ(program("node20", "server.js"), "server.js");
  EXPECT_EQ(program("node20", "secret"), "");
}

TEST(Program, IsAbsentWhereSeveralWordsWereQuotedAsOne) {
  for (const char* line : {
           "bash deploy.sh~--key~abc/def/secret",
           "bash deploy.sh\t--key\tabc/secret",
           "bash deploy.sh,--key,abc/secret",
           "python3 app.py~abc/secret.py",
           "python3 -m shop~abc/secret",
           "python3 -W~ignore~app.py secret",
           "php -f cron.php~abc/secret",
           "node --max-old-space-size=512~server.js secret",
           "node -r fs~server.js -- secret",
           "java -Xmx1g~-jar~shop.jar secret",
           "java -cp lib~Main eyJhbGci.eyJzdWIi.Secret",
           "worker~for~/bin/sh secret",
       }) {
    EXPECT_EQ(ProgramNamer().program_of(command_line(line)), "") << line;
  }
}

TEST(Program, NothingAfterTheScriptOrInlineCodeIsEverTaken) {
  const std::vector<std::string_view> words = split(
      "-u -w -W -I -m -r -d -o -X -cp -jar -- - --x=y --require -Da=b exec a.dll app.py", ' ');
  const std::vector<std::string_view> interpreters =
      split("python3 java node ruby perl php dotnet bash sh", ' ');
  std::mt19937 random(1);
  for (int i = 0; i < 5000; ++i) {
    std::string line(interpreters[random() % interpreters.size()]);
    for (auto count = random() % 5; count > 0; --count) {
      (line += ' ') += words[random() % words.size()];
    }
    // If an option takes the first as its value, the second is the script.
    line += " one.dll two.dll secret.dll";
    ASSERT_NE(ProgramNamer().program_of(command_line(line)), "secret.dll") << line;
  }
}

TEST(Program, IsShortValidText) {
  const std::string name =
      ProgramNamer().program_of(command_line("perl " + std::string(999, '\xff')));
  EXPECT_GT(name.size(), 100U);
  EXPECT_LE(name.size(), ProgramNamer::kMaxNameBytes);
  EXPECT_EQ(valid_utf8(name), name);
}

TEST(ProgramRules, TheFirstThatMatchesWinsAndFillsInItsCaptures) {
  ProgramNamer namer = namer_with({R"(worker-$1=celery .*--queues?[= ](\w+))",
                                   R"(${role}$$=^postgres: (?P<role>\S+))", "any-celery=celery"});
  const auto named = [&](const char* line) { return namer.program_of(command_line(line)); };
  EXPECT_EQ(named("python3 -m celery --queue mail --broker secret"), "worker-mail");
  EXPECT_EQ(named("python3 -m celery beat"), "any-celery");
  EXPECT_EQ(named("postgres:~walwriter~x"), "walwriter$");
  EXPECT_EQ(named("python3 app.py"), "app.py");
  namer.mode = ProgramNamer::Mode::kRulesOnly;
  EXPECT_EQ(named("python3 app.py"), "");
  EXPECT_EQ(named("python3 -m celery beat"), "any-celery");
  namer.mode = ProgramNamer::Mode::kOff;
  EXPECT_EQ(named("python3 -m celery beat"), "");
  EXPECT_TRUE(namer.interpreters().empty());
}

TEST(ProgramRules, SeePastALongClassPath) {
  const std::string line = "java -cp " + std::string(100'000, 'x') + " kafka.Kafka";
  EXPECT_EQ(namer_with({R"(kafka=kafka\.Kafka)"}).program_of(command_line(line)), "kafka");
}

TEST(ProgramRules, ABadOneIsRefusedWithItsCause) {
  for (const auto& [rule, cause] : std::vector<std::pair<const char*, const char*>>{
           {"celery", "not NAME=REGEX"},
           {"=celery", "not NAME=REGEX"},
           {"a=", "not NAME=REGEX"},
           {"a=(b", "not closed"},
           {"a=b)", "closes nothing"},
           {"a=[b", "not closed"},
           {"a=b.*?c", "lazy"},
           {"a=(?=b)", "look-around"},
           {R"(a=(b)\1)", "back-reference"},
           {"$y=(?P<x>b)", "lacks"},
           {"$2=(b)", "lacks"},
           {"{{.Comm}}=b", "Go template"},
       }) {
    const std::string_view text = rule;
    EXPECT_THAT([&] { namer_with({text}); },
                testing::ThrowsMessage<UsageError>(testing::HasSubstr(cause)))
        << rule;
  }
  EXPECT_THROW(namer_with({ProgramNamer::kMaxRules + 1, "a=b"}), UsageError);
}

TEST(ThreadName, LosesItsNumbers) {
  EXPECT_EQ(folded_thread_name("GC Thread#12"), "GC Thread");
  EXPECT_EQ(folded_thread_name("C2 CompilerThre"), "C2 CompilerThre");
  EXPECT_EQ(folded_thread_name("pool-1-thread-7"), "pool-1-thread");
  EXPECT_EQ(folded_thread_name("42"), "(unnamed)");
}

}  // namespace
}  // namespace pmuscope::test
