#include "python/tables.h"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

namespace adlda {
namespace {

class MemoryTable final : public Table {
 public:
  MemoryTable(TableHeader header, std::shared_ptr<const std::vector<Cells>> rows)
      : header_(std::move(header)), rows_(std::move(rows)), place_(header_.place) {}

  const TableHeader& header() override { return header_; }
  void select(std::span<const Column> columns) override {
    for (const Column& column : columns) indices_.push_back(header_.column(column.name));
  }
  bool next(Row& row) override {
    if (next_ == rows_->size()) return false;
    place_.line = next_++;
    for (std::size_t at = 0; at < indices_.size(); ++at) {
      if (indices_[at]) row[at] = (*rows_)[place_.line].at(*indices_[at]);
    }
    return true;
  }
  std::span<const std::string> cells() const override { return (*rows_)[place_.line]; }
  const FileLine& place() const override { return place_; }

 private:
  TableHeader header_;
  std::shared_ptr<const std::vector<Cells>> rows_;
  FileLine place_;  // From 0, as Python counts.
  std::size_t next_ = 0;
  std::vector<std::optional<std::size_t>> indices_;
};

/// Moves a structure out of a capsule of Arrow's PyCapsule interface, which then releases nothing.
template <class Exported>
void take_from(nb::handle capsule, const char* name, Exported& taken) {
  auto* const held = static_cast<Exported*>(PyCapsule_GetPointer(capsule.ptr(), name));
  if (held == nullptr) throw nb::python_error();
  taken = *held;
  held->release = nullptr;
}

/// The host keeps the Python object. A batch is Arrow's own memory, so any thread may release it.
class PyarrowFile final : public ParquetFile {
 public:
  PyarrowFile(Call& call, std::string path) : call_(call), path_(std::move(path)) {}

  std::vector<std::string> describe(ArrowSchema& schema) override {
    std::vector<std::string> int96;
    ask([&](nb::handle host) {
      handle_ = nb::cast<std::size_t>(
          host.attr("open_parquet")(std::filesystem::path(path_), rows_per_batch, buffer_bytes));
      const nb::object file = host.attr("parquet_files")[nb::int_(handle_)];
      take_from(file.attr("schema")(), "arrow_schema", schema);
      int96 = nb::cast<std::vector<std::string>>(file.attr("int96_columns")());
    });
    return int96;
  }

  bool read(const std::vector<std::string>& columns, ArrowSchema& schema, ArrowArray& batch) override {
    ask([&](nb::handle host) {
      const nb::object capsules = host.attr("parquet_files")[nb::int_(handle_)].attr("read")(columns);
      if (capsules.is_none()) return;
      take_from(capsules[0], "arrow_schema", schema);
      take_from(capsules[1], "arrow_array", batch);
    });
    return batch.release != nullptr;
  }

 private:
  /// pyarrow's errors become the library's, so that they come in the order of the files and read the same.
  void ask(const Call::Request& request) {
    std::optional<std::string> reason;
    bool lacks_pyarrow = false;
    call_.ask([&](nb::handle host) {
      try {
        request(host);
      } catch (const nb::python_error& error) {
        if (!error.matches(PyExc_Exception) || error.matches(PyExc_MemoryError)) throw;
        lacks_pyarrow = error.matches(PyExc_ImportError);
        reason = nb::bytes(nb::str(error.value()).attr("encode")("utf-8", "replace")).c_str();
      }
    });
    if (lacks_pyarrow)
      throw InputError(path_ + " is Parquet, which needs pyarrow", "pip install 'adlda[parquet]'");
    if (reason) refuse_parquet(path_, *reason);
  }

  Call& call_;
  std::string path_;
  std::size_t handle_ = 0;
};

}  // namespace

std::unique_ptr<Table> memory_table(TableHeader header, std::shared_ptr<const std::vector<Cells>> rows) {
  return std::make_unique<MemoryTable>(std::move(header), std::move(rows));
}

std::unique_ptr<ParquetFile> open_with_pyarrow(Call& call, const std::string& path) {
  return std::make_unique<PyarrowFile>(call, path);
}

}  // namespace adlda
