#pragma once

#include "records/formats/table_header.h"

// The columns that a name alone tells, in logs and in the tables of posts that logs refer to.
namespace adlda {

/// `mark` says whether an item that was shown was clicked.
enum class Role { user, item, time, mark, event };

/// The columns of `header` whose names tell that they have the role. One such as `item_id` hides those such
/// as `video_id`, so there are several only where the header is ambiguous.
Cells columns_named_for(Role role, const TableHeader& header);

/// Whether a folded value is a well-known event, or one that says that an item was not chosen.
bool is_usual_event(std::string_view value);
bool is_negative_event(std::string_view value);

/// The column of posts that names their authors, or an empty name. One of ids comes before one of screen
/// names, and a name that two columns have is passed over.
std::string usual_author_column(const Cells& names);

/// The column that holds the ids of posts that lack an `id`, if any does. Throws InputError where one may.
std::optional<std::string> other_id_column(const TableHeader& header, const Options& options);

}  // namespace adlda
