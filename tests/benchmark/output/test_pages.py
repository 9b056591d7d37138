import json

from ctxcap.benchmark.output.axes import axis_for
from ctxcap.benchmark.output.pages import script_json, web_link
from ctxcap.benchmark.text.clock import clock_time
from hypothesis import given
from hypothesis import strategies as st


@given(st.lists(st.floats(-1e6, 1e6).map(lambda value: round(value, 4)), max_size=5))
def test_an_axis_holds_zero_and_every_value_in_a_few_steps(values):
    axis = axis_for(values)
    assert 2 <= len(axis.ticks) <= 9
    assert all(0 <= axis.percent(value) <= 100 for value in [0, *values])


@given(st.text(alphabet='</script>!-\\\n"é😀'))
def test_json_for_a_script_is_one_line_without_a_tag(text):
    written = script_json([text])
    assert "<" not in written and "\n" not in written
    assert json.loads(written) == [text]


def test_only_web_addresses_become_links():
    assert web_link('HTTPS://example.org/a"b') == "HTTPS://example.org/a%22b"
    assert [web_link(text) for text in ("javascript:alert(1)", "gazette-12", "", None)] == [None] * 4


def test_times_are_as_a_player_shows_them():
    assert [clock_time(seconds) for seconds in (0, 59.6, 5527)] == ["0:00:00", "0:01:00", "1:32:07"]
