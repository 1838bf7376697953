from mirls_backend.rewrites import actions_for
from tests.support import function_of


def test_what_suits_few_instructions_is_listed_first():
    names = [action.name for action in actions_for(function_of("Return").target)]
    assert names.index("fold-to-mvc") < min(map(names.index, ("rename-register", "spill-register")))
