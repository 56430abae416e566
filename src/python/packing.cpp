#include "python/packing.h"

#include <nanobind/ndarray.h>
#include <nanobind/stl/string.h>

#include <cmath>

#include "base/white_space.h"
#include "io/limits.h"
#include "records/formats/columns.h"

namespace adlda {
namespace {

/// Serializes a batch of documents. `labels` has the lists of their ids, groups, times and authors; each may
/// be empty.
class Packer {
 public:
  Packer(std::string name, std::size_t first, nb::tuple labels)
      : name_(std::move(name)), first_(first), labels_(std::move(labels)) {}

  Record& record() { return record_; }
  nb::bytes packed() const { return nb::bytes(packed_.data(), packed_.size()); }

  void finish_record() {
    constexpr std::array fields{&Record::id, &Record::group, &Record::time, &Record::author};
    for (std::size_t i = 0; i < fields.size(); ++i) {
      const auto column = nb::cast<nb::list>(labels_[i]);
      if (index_ < column.size()) record_.*fields.at(i) = utf8(column[index_]);
    }
    if (record_.write(packed_) > max_record_bytes)
      throw InputError(fmt::format("{} is past the limit of {} MiB", place(), max_record_bytes >> 20),
                       "split it");
    record_.clear();
    ++index_;
  }

  /// Valid until the next call. PyUnicode_AsUTF8AndSize would leave a copy inside each of the caller's
  /// strings.
  const std::string& utf8(nb::handle text) {
    const auto bytes = nb::steal<nb::bytes>(PyUnicode_AsUTF8String(text.ptr()));
    if (!bytes.is_valid()) {
      PyErr_Clear();
      throw InputError(
          place() + " has a lone surrogate, and so is no valid text",
          "read it in its right encoding, or clean it with `text.encode(errors='ignore').decode()`");
    }
    text_.assign(bytes.c_str(), bytes.size());
    std::ranges::replace(text_, '\0', ' ');  // No text file could hold the word.
    return text_;
  }

  [[noreturn]] void refuse(std::string_view verb, nb::handle value) const {
    throw nb::type_error(fmt::format("{} {} of type {}; a document is a string, a list of strings, or None",
                                     place(), verb, nb::inst_name(value).c_str())
                             .c_str());
  }

 private:
  std::string place() const { return fmt::format("document {} of {}", first_ + index_, name_); }

  std::string name_;
  std::size_t first_;
  std::size_t index_ = 0;
  nb::tuple labels_;
  Record record_;
  std::string text_;
  Bytes packed_;
};

bool is_missing(nb::handle value, nb::handle pandas_missing) {
  return value.is_none() || value.is(pandas_missing) ||
         (nb::isinstance<nb::float_>(value) && std::isnan(nb::cast<double>(value)));
}

nb::bytes pack_texts(const std::string& name, std::size_t first, const nb::tuple& labels,
                     const nb::list& documents, nb::handle pandas_missing) {
  Packer packer(name, first, labels);
  for (const nb::handle document : documents) {
    if (nb::isinstance<nb::str>(document)) {
      packer.record().text = packer.utf8(document);
    } else if (PySequence_Check(document.ptr()) != 0 && !nb::isinstance<nb::bytes>(document)) {
      for (const nb::handle token : document) {
        if (!nb::isinstance<nb::str>(token)) packer.refuse("has a token", token);
        if (const std::string_view word = trim(packer.utf8(token)); !word.empty())
          packer.record().add(word, 1);
      }
    } else if (!is_missing(document, pandas_missing)) {
      packer.refuse("is", document);
    }
    packer.finish_record();
  }
  return packer.packed();
}

template <class T>
using Array = nb::ndarray<const T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

/// Rows in SciPy's CSR form.
nb::bytes pack_counts(const std::string& name, std::size_t first, const nb::tuple& labels,
                      const Array<std::int64_t>& starts, const Array<std::int64_t>& columns,
                      const Array<double>& counts, std::size_t num_columns) {
  Packer packer(name, first, labels);
  for (std::size_t row = 0; row + 1 < starts.size(); ++row) {
    for (auto at = static_cast<std::size_t>(starts(row)); at < static_cast<std::size_t>(starts(row + 1));
         ++at) {
      if (at >= std::min(columns.size(), counts.size()) ||
          static_cast<std::size_t>(columns(at)) >= num_columns)
        throw InputError(name + " is a malformed sparse matrix", "see what its check_format() says");
      if (!(counts(at) >= 0 && counts(at) <= max_count))
        throw InputError(fmt::format("document {} of {} has the count {}", first + row, name, counts(at)),
                         fmt::format("give counts from 0 to {}", max_count));
      if (counts(at) == 0) continue;
      put_varint(packer.record().counted, static_cast<std::size_t>(columns(at)));
      put_amount(packer.record().counted, counts(at));
    }
    packer.finish_record();
  }
  return packer.packed();
}

class BatchReader final : public RecordReader {
 public:
  BatchReader(Call& call, const std::string& name, const Input& input) : call_(call), place_{name, 0} {
    if (input.has(opt::time_column)) times_.emplace(input, input.clock);
    call.ask([&](nb::handle host) { handle_ = nb::cast<std::size_t>(host.attr("open")(name)); });
  }

  bool next(Record& record) override {
    if (rest_.done()) {
      call_.ask([&](nb::handle host) {
        const auto batch = nb::cast<nb::bytes>(host.attr("read")(handle_));
        batch_.assign(batch.c_str(), batch.size());
      });
      rest_ = ByteReader(batch_);
      if (rest_.done()) return false;
    }
    record.read(rest_);
    const std::string time = std::exchange(record.time, {});
    if (!time.empty() && times_) put_fixed(record.time, checked_time(*times_, time, place_));
    ++place_.line;
    return true;
  }

 private:
  Call& call_;
  FileLine place_;  // From 0, as Python counts.
  std::optional<TimeParser> times_;
  std::size_t handle_ = 0;
  Bytes batch_;
  ByteReader rest_{std::string_view()};
};

}  // namespace

void define_packing(nb::module_& module) {
  module.def("pack_texts", pack_texts).def("pack_counts", pack_counts);
}

std::unique_ptr<RecordReader> open_batches(Call& call, const std::string& name, const Input& input) {
  return std::make_unique<BatchReader>(call, name, input);
}

}  // namespace adlda
