#include "io/decoding.h"

#include <fmt/format.h>
#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>

#include <array>
#include <utility>
#include <vector>

#include "base/errors.h"
#include "base/unicode.h"
#include "io/binary_kinds.h"

namespace adlda {
namespace {

/// Replaces invalid bytes by a lone surrogate, which the UTF-8 encoder turns into its substitute byte.
void mark_invalid(const void* /*context*/, UConverterToUnicodeArgs* arguments, const char* /*bytes*/,
                  std::int32_t /*length*/, UConverterCallbackReason reason, UErrorCode* status) {
  if (reason > UCNV_IRREGULAR) return;  // The converter is reset or closed.
  *status = U_ZERO_ERROR;
  const UChar surrogate = 0xDC00;
  ucnv_cbToUWriteUChars(arguments, &surrogate, 1, 0, status);
}

icu::LocalUConverterPointer open_converter(const std::string& name) {
  UErrorCode status = U_ZERO_ERROR;
  icu::LocalUConverterPointer converter(ucnv_open(name.c_str(), &status));
  ucnv_setToUCallBack(converter.getAlias(), mark_invalid, nullptr, nullptr, nullptr, &status);
  if (U_FAILURE(status) != 0 || name.empty()) {
    throw InputError(fmt::format("the encoding {} is not known", excerpt(name)),
                     "use a name such as utf-8, gb18030, big5, utf-16le or windows-1252");
  }
  return converter;
}

class DecodingStream final : public ByteStream {
 public:
  DecodingStream(std::unique_ptr<ByteStream> source, std::string& encoding, const std::string& name)
      : source_(std::move(source)), input_(source_->next()) {
    check_not_binary(input_, name);
    UErrorCode status = U_ZERO_ERROR;
    ucnv_setSubstChars(to_.getAlias(), "\xFF", 1, &status);  // Never valid in UTF-8.
    const char* marked = ucnv_detectUnicodeSignature(input_.data(), static_cast<std::int32_t>(input_.size()),
                                                     nullptr, &status);
    if (marked != nullptr && ucnv_compareNames(marked, "UTF-7") != 0) encoding = marked;  // "+/v8" is text.
    from_ = open_converter(encoding.empty() ? "UTF-8" : encoding);
  }

  std::string_view next() override {
    if (ucnv_getType(from_.getAlias()) == UCNV_UTF8) {
      return input_.empty() ? source_->next() : std::exchange(input_, {});
    }
    char* out = output_.data();
    while (out == output_.data() && !ended_) convert(out);
    return {output_.data(), static_cast<std::size_t>(out - output_.data())};
  }

 private:
  void convert(char*& out) {
    if (input_.empty()) input_ = source_->next();
    const bool last = input_.empty();
    const char* in = last ? "" : input_.data();
    const char* const in_end = in + input_.size();
    UErrorCode status = U_ZERO_ERROR;
    ucnv_convertEx(to_.getAlias(), from_.getAlias(), &out, &output_.back(), &in, in_end, pivot_.begin(),
                   &pivot_read_, &pivot_write_, pivot_.end(), 0, static_cast<UBool>(last), &status);
    input_ = {in, static_cast<std::size_t>(in_end - in)};
    if (status == U_BUFFER_OVERFLOW_ERROR) return;
    check_icu(status, "convert text");
    ended_ = last;
  }

  std::unique_ptr<ByteStream> source_;
  std::string_view input_;
  icu::LocalUConverterPointer from_;
  icu::LocalUConverterPointer to_ = open_converter("UTF-8");
  std::array<UChar, 1024> pivot_{};
  UChar* pivot_read_ = pivot_.data();
  UChar* pivot_write_ = pivot_.data();
  std::vector<char> output_ = std::vector<char>(std::size_t{1} << 20);
  bool ended_ = false;
};

}  // namespace

void check_encoding(const std::string& name) { open_converter(name); }

std::unique_ptr<ByteStream> decoded(std::unique_ptr<ByteStream> source, std::string& encoding,
                                    const std::string& name) {
  return std::make_unique<DecodingStream>(std::move(source), encoding, name);
}

}  // namespace adlda
