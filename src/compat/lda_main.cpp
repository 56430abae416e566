#include "compat/programs.h"

int main(int argc, char** argv) {
  return adlda::run_plda_trainer(adlda::PldaProgram::lda, {argv + 1, argv + argc});
}
