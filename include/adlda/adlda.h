#pragma once

// LDA topic models in one process. Text is UTF-8. docs/cpp.md is the manual.

#include "adlda/errors.h"
#include "adlda/index.h"
#include "adlda/model.h"
