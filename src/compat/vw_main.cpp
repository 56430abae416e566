#include "compat/programs.h"

int main(int argc, char** argv) { return adlda::run_vw({argv + 1, argv + argc}); }
