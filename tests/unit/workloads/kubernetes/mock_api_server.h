#pragma once

#include <httplib.h>

#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <thread>

#include "support/host/certificate.h"

namespace pmuscope::test {

// An HTTPS server on loopback whose every answer the test gives, once it has seen the request.
class MockApiServer {
 public:
  struct Answer {
    std::string body;
    int status = 200;
    bool stays_open = false;
    std::string retry_after;
  };

  explicit MockApiServer(const Certificate& identity) : server_(identity.x509(), identity.key()) {
    server_.new_task_queue = [] { return new httplib::ThreadPool(2); };
    // The library's five seconds can pass on a loaded machine.
    server_.set_read_timeout(60).set_write_timeout(60).set_keep_alive_timeout(60);
    server_.Get("/api/v1/pods",
                [this](const auto& request, auto& response) { serve(request, response); });
    port_ = server_.bind_to_any_port("127.0.0.1");
    thread_ = std::thread([this] { server_.listen_after_bind(); });
    while (!server_.is_running()) std::this_thread::yield();
  }

  ~MockApiServer() {
    {
      const std::lock_guard lock(mutex_);
      stopping_ = true;
    }
    changed_.notify_all();
    server_.stop();
    thread_.join();
  }

  int port() const { return port_; }

  httplib::Request next_request() {
    std::unique_lock lock(mutex_);
    if (!changed_.wait_for(lock, std::chrono::minutes(1), [&] { return !requests_.empty(); })) {
      throw std::runtime_error("no request came");
    }
    httplib::Request request = requests_.front();
    requests_.pop_front();
    return request;
  }

  bool has_request() {
    const std::lock_guard lock(mutex_);
    return !requests_.empty();
  }

  void answer(Answer answer) {
    const std::lock_guard lock(mutex_);
    answer_ = std::move(answer);
    changed_.notify_all();
  }

  void wait_until_answered() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !answer_; });
  }

 private:
  void serve(const httplib::Request& request, httplib::Response& response) {
    std::unique_lock lock(mutex_);
    requests_.emplace_back().headers = request.headers;
    requests_.back().params = request.params;
    changed_.notify_all();
    changed_.wait(lock, [&] { return answer_ || stopping_; });
    const Answer answer = std::exchange(answer_, std::nullopt).value_or(Answer{});
    changed_.notify_all();
    response.status = answer.status;
    if (!answer.retry_after.empty()) response.set_header("Retry-After", answer.retry_after);
    response.set_chunked_content_provider(
        "application/json", [this, answer](size_t, httplib::DataSink& sink) {
          // Small chunks, so that events are cut in the middle.
          const size_t chunk = answer.body.size() < 100'000 ? 61 : 65'536;
          for (size_t at = 0; at < answer.body.size(); at += chunk) {
            sink.write(answer.body.data() + at, std::min(chunk, answer.body.size() - at));
          }
          std::unique_lock guard(mutex_);
          changed_.wait(guard, [&] { return !answer.stays_open || stopping_; });
          sink.done();
          return true;
        });
  }

  httplib::SSLServer server_;
  int port_ = 0;
  std::thread thread_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<httplib::Request> requests_;
  std::optional<Answer> answer_;
  bool stopping_ = false;
};

}  // namespace pmuscope::test
