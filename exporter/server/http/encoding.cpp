#include "server/http/encoding.h"

#define ZLIB_CONST
#include <zlib.h>

#include <memory>
#include <new>
#include <string>

#include "base/text.h"

namespace pmuscope {
namespace {

constexpr size_t kPieceBytes = 32 << 10;

void stream_plain(const std::function<void(const Sink&)>& produce, const Sink& sink) {
  std::string piece;
  bool open = true;
  produce([&](std::string_view data) {
    while (open && piece.size() + data.size() >= kPieceBytes) {
      const size_t room = kPieceBytes - piece.size();
      open = sink(piece.append(data.substr(0, room)));
      data.remove_prefix(room);
      piece.clear();
    }
    if (open) piece += data;
    return open;
  });
  if (open && !piece.empty()) sink(piece);
}

void stream_gzip(const std::function<void(const Sink&)>& produce, const Sink& sink) {
  constexpr int kGzipWindow = MAX_WBITS + 16;
  z_stream zlib{};
  if (deflateInit2(&zlib, Z_BEST_SPEED, Z_DEFLATED, kGzipWindow, 8, Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<z_stream, int (*)(z_stream*)> owner(&zlib, deflateEnd);
  std::string output(kPieceBytes, '\0');
  stream_plain(
      [&](const Sink& compressed) {
        const auto compress = [&](std::string_view data, int flush) {
          zlib.next_in = reinterpret_cast<const Bytef*>(data.data());
          zlib.avail_in = static_cast<uInt>(data.size());
          do {
            zlib.next_out = reinterpret_cast<Bytef*>(output.data());
            zlib.avail_out = kPieceBytes;
            deflate(&zlib, flush);
            if (!compressed({output.data(), kPieceBytes - zlib.avail_out})) return false;
          } while (zlib.avail_out == 0);
          return true;
        };
        produce([&](std::string_view data) { return compress(data, Z_NO_FLUSH); });
        compress({}, Z_FINISH);
      },
      sink);
}

}  // namespace

bool accepts_gzip(std::string_view accept_encoding) {
  std::string text = lower_case(accept_encoding);
  std::erase_if(text, [](char c) { return c == ' ' || c == '\t'; });
  bool by_wildcard = false;
  for (const std::string_view coding : split(text, ',')) {
    const std::string_view name = coding.substr(0, coding.find(';'));
    const std::string_view weight = coding.substr(name.size());
    const bool wanted = weight.empty() || weight.find_first_of("123456789") != weight.npos;
    if (name == "gzip") return wanted;
    if (name == "*") by_wildcard = wanted;
  }
  return by_wildcard;
}

void stream_body(const std::function<void(const Sink&)>& produce, bool gzip, const Sink& sink) {
  gzip ? stream_gzip(produce, sink) : stream_plain(produce, sink);
}

}  // namespace pmuscope
