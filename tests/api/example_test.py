from cpp_example import check_prints_what_infer_does
from programs import BUILD


def test_the_manuals_program_prints_the_tokens_mixes_and_categories_of_infer(tmp_path):
    check_prints_what_infer_does(BUILD / "tests/manual_example", tmp_path)
