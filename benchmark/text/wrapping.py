"""What a language model puts around a caption, and the answers that hold no caption at all.

Each step takes off one kind of wrapping, and returns any other text unchanged. `[UNK]` stands for a word and `<HO>` is
a company's ticker, so tokens are known by name and not by their brackets.
"""

import ast
import json
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

VERSION = 1

# Most captions are prose without any markup, and need none of the steps.
_PROSE = re.compile(r"""[A-Za-z"“][A-Za-z0-9À-ÿ ,.;?'‘’"“”()$£€%&/–—-]*+""")
_SPELLED_MARK = re.compile("seq|assistantfinal|done thinking")
_SENTENCE_END = re.compile('[.?"”] ')

_NOTES = r"(?:\w{1,12}:)?(?:think|thinking|thoughts?|reason(?:ing)?|reflection|analysis|scratchpad)"
_NOTES_START = re.compile(
    rf"[<◁\[]{_NOTES}[>▷\]]|<\|(?:begin_of_thought|start_thinking|think)\|>|<\|channel\|?>(?:analysis|thought)"
    r"|<unused94>|^Thinking\.\.\.\n|^Here (?:is my thought process|are my reasoning steps):",
    re.IGNORECASE,
)
_NOTES_END = re.compile(
    rf"[<◁\[]/{_NOTES}[>▷\]]|<\|(?:end_of_thought|end_thinking|/think)\|>|<\|channel\|>final<\|message\|>|<channel\|>"
    r"|<unused95>|assistantfinal|\.\.\.done thinking\.|\[BEGIN FINAL RESPONSE\]|Here is my response:",
    re.IGNORECASE,
)
_SPOKEN_ASIDE = re.compile(r"\[(?!THINK\]).*\]")  # "[thinking]" is also how a subtitle marks an inner voice
_ANSWER_TAGS = ("answer", "final_answer", "conclusion", "output", "response", "caption", "description", "ad")
_ANSWER_MARKS = (
    *((f"<{tag}>", f"</{tag}>") for tag in _ANSWER_TAGS),
    ("[ANSWER]", "[/ANSWER]"),
    ("<|begin_of_box|>", "<|end_of_box|>"),
    ("\\boxed{\\text{", "}}"),
    ("\\boxed{", "}"),
)
_ANSWER_STARTS = re.compile("|".join(re.escape(start) for start, _ in _ANSWER_MARKS), re.IGNORECASE)

# Where the model's turn begins, in an answer that was decoded together with its prompt.
_TURN = re.compile(
    r"\bASSISTANT:|^[Aa]ssistant:|\[/INST\](?!\Z)|<[|｜][Aa]ssistant[|｜]>|^### (?:Response|Assistant):"
    r"|(?:^|<\|im_start\|>|<start_of_turn>)(?:assistant|model)\n|<\|im_start\|>assistant|assistant<\|end_header_id\|>",
    re.MULTILINE,
)
# A model that is not stopped goes on to write the user's turn.
_NEXT_TURN = re.compile(r"(?<=\S)\s{0,4}(?:\n(?:### )?(?:USER|User|Human):|(?:<\|im_start\|>|<start_of_turn>)user\b)")
_TOKEN = re.compile(
    r"</?s>|\[/INST\]|<(?:pad|[bes]os|start|end|sep|cls|image|video|answer|caption|empty|extra_id_\d+|(?:start|end)_of_\w{1,12})>"
    r"|<[|｜][^<>\n]{1,30}>|<\w{1,12}\|>|\[(?:PAD|CLS|SEP|[BES]OS|START|END|END FINAL RESPONSE)\]"
    r"|\b(?:startseq|endseq)\b|\x1b\[[\d;]*m"
    r"|^<(?:[BS]OS|START)>|<(?:EOS|END|PAD)>(?= *(?:$|<PAD>))"  # in capitals and within a sentence, these are tickers
)
_WORD_START = re.compile("▁|Ġ(?=[a-zA-Z])")
_WORD_PIECE = re.compile(r"(?<=[a-zA-Z]) ##(?=[a-z])|(?<=\w)@@ ")

_FENCE = re.compile(r"```(?:[\w-]*\n|json)?(.*?)(?:```|\Z)", re.DOTALL)
_HEADING = re.compile(r"^#{1,6} [A-Z*][^\n]*\n(?=\s*\S)|^ *(?:-{3,}|\*{3,}) *$", re.MULTILINE)
_LINE_MARK = re.compile(r"^ *(?:#{1,6}(?= [A-Z*])|[*•>]|-(?= [A-Z*\"“])) +(?=\S)", re.MULTILINE)
_NUMBERED = re.compile(r"^ *\d{1,2}[.)] +", re.MULTILINE)
_FIRST_OF_A_LIST = re.compile(r"1\) |1\. (?:An?|The|He|She|They|Two|Someone) ")  # and not "1. FC Köln"
# Not the stars of "f**k", "M*A*S*H" or "2 * 3", nor the quotation marks of ``this''.
_EMPHASIS = re.compile(r"(?<![\w*`\\/])((?:\\?\*){1,3}|__|`)(?![\s*`_])([^*`\n]{1,2000}?)(?<![\s\\_])\1(?![\w*`])")
_AROUND_ALL = re.compile(r"\A(?:\*\*(\w[^*]*)|_([^\W_][^_]*)_)\Z")  # bold that was cut off, or italics
_LINK = re.compile(r"!?\[([^\[\]\n]{1,200})\]\(https?://[^\s()]{1,500}\)")
_TAGS = re.compile(r"<([a-z][a-z\d_]{0,30})>((?:[^<]|<(?![a-z/]))*+)</\1>|<br ?/?>")

_NAME = r"(?:caption|description|summary|narration|sentence|answer|response|output|prediction|alt[- ]text|AD)"
_SOURCE = r"(?:video|clip|image|picture|photo|frames|scene)"
_ASSENT = r"(?:sure(?: thing)?|certainly|of course|okay|ok|absolutely|alright)"
_HERE = r"(?:here(?:['’]s| is| are)|below (?:is|are))\b"
_INTRODUCTION = re.compile(
    rf"(?:{_ASSENT}[!,.]\s+)?(?:(?:based on|after (?:watch|view|analy[sz])ing) [^:.\n]{{1,80}}, )?(?:"
    rf"{_HERE}[^:\n]{{0,100}}?\b(?:{_NAME}|option|what (?:I see|happen))s?\b[^:\n]{{0,150}}[:\n]"
    rf"|{_HERE} (?:the|an?|my|your) (?:[\w-]+ ){{0,2}}(?:caption|description)(?:\.| [-–—])\s"
    r"|here (?:it is|you go)[:!]"
    rf"|(?:the|an?|my) (?:[\w-]+ )?{_NAME}(?: (?:for|of) th(?:e|is) {_SOURCE})? (?:is|[cw]ould be)(?::| (?=[\"“]))"
    rf"|(?:an?|the|one) (?:possible|suitable|good|fitting|concise) {_NAME}\b[^:\n]{{0,80}}:"
    r"|I(?: would|['’]d) (?:caption|describe)\b[^:\n]{0,80}:)"
    rf"|{_ASSENT}[!,.]\s+(?:here(?:['’]s| is| it is| you go)|I(?: can| will|['’]ll|['’]d))\b[^:\n]{{0,150}}[:\n]"
    r"|(?:(?:sure(?: thing)?|certainly|of course|absolutely|okay|great question)!|certainly\.)\s",
    re.IGNORECASE,
)
_KIND = rf"(?:{_SOURCE}|audio|news|final|short|my|one-sentence|(?:generat|predict|suggest|revis|summari[sz])ed)"
_LABEL = re.compile(
    rf"(?:(?:{_KIND} ){{0,2}}(?:{_NAME}(?: \([^()\n]{{1,30}}\))? ?:|(?:caption|description)(?: [-–—] | ?\n))"
    rf'|\[{_NAME}\]|"{_NAME}":)(?=\s*\S)',
    re.IGNORECASE,
)
_FINAL_ANSWER = re.compile(r"(?:^|(?<=[.!?] ))final (?:answer|caption) ?:", re.IGNORECASE | re.MULTILINE)
_UNMARKED_NOTES = re.compile(
    r"(?:reasoning|thought|thinking)(?: process)?:"
    r"|(?:analysis|thoughts|step 1|question):(?=[\s\S]*\b(?:caption|answer):)"  # alone, these may begin a headline
    r"|(?:okay|alright|hmm|so), (?:so )?(?:the user|let me|let['’]s (?:see|think)|I need to)\b"
    r"|the user (?:wants|asks for|is asking for) (?:me|a (?:\S+ )?(?:caption|description))\b"
    r"|let(?: me|['’]s) (?:think|analy[sz]e)\b|first, I (?:need to|will|should)\b"
    r"|(?:I|we) need to (?:\w+ ){1,4}(?:caption|description)\b",
    re.IGNORECASE,
)
_LATER_LABEL = re.compile(rf"(?:^|(?<=[.!?] )){_LABEL.pattern}|\bthe {_NAME} is:", re.IGNORECASE | re.MULTILINE)
_ANSWER_LINE = re.compile(rf"\n(?:{_KIND} )?(?:caption|answer|audio description|AD):(?=\s*\S)", re.IGNORECASE)
_SIGN_OFF = re.compile(
    r"(?:(?<=[.!?\"”] )|(?<=\n))(?:(?:Please l|L)et me know if|(?:I h|H)ope (?:this|that) helps|Would you like (?:me|a)"
    r"|(?:Do you w|W)ant me to|If you(?:['’]d like| want| need), I can|Feel free to (?:ask|let|adjust)"
    r"|Is there anything else)\b|(?<=\s)\((?:Word count: \d+|\d+ words)\)\Z"
    r"|(?<=\n)\(?(?:Note|Explanation|Reasoning|Confidence|Word count):|(?<=\n)This (?:caption|description) "
)
_QUOTED = re.compile(r'"([^"]+)"|“([^“”]+)”')

_STAGE = r"(?:api|call|http|server|client|connection|request|generation|inference|processing|decoding|unexpected|cuda)"
_INPUT = rf"(?:the |this |any? )?(?:{_SOURCE}|file)s?"
# One that goes on after a comma is a description: "Unable to load it, he sits."
_ERROR = re.compile(
    r"\W{0,2}(?:failed to (?:get|obtain|generate|load|process|fetch|connect|read|decode|open|parse|call|caption)\b"
    r"(?![^:]*, )|(?:unable to|could not|cannot) (?:generate|process|load|caption|describe"
    rf"|(?:open|read|decode) (?:{_SOURCE}|file))\b(?![^:]*, )"
    rf"|{_INPUT} (?:not found|could not be (?:loaded|processed|read|opened|decoded))(?![^:]*, )"
    r"|no (?:caption|description|output)(?: (?:was )?(?:generated|available|returned))?\W*$|(?-i:[A-Z]+_ERROR)\b"
    r"|no (?:response|answer)(?: (?:was )?(?:generated|available|returned)\W*|[\]>)]?)$"  # a film has "No answer."
    rf"|(?:\d{{3}} |an? |caption |video )?(?:{_STAGE} ){{0,2}}(?:error|exception)"
    r"(?: ?[:\]>]| code\b| \d{3}(?! [a-z]+s\b)| (?:occurred|processing|generating|during|while|calling|loading)\b|\W*$)"
    rf"|(?:caption |video )?(?:{_STAGE} ){{0,2}}(?:failed|timed out|timeout)(?::| with (?:status|error)|\W*$)"
    r"|(?-i:[\w.]{0,60}[a-zI](?:Error|Exception))(?:[:(]|$)|traceback \(most recent call last\)|cuda out of memory"
    r"|(?:\d{3} )?(?:internal server error|service unavailable|bad gateway|too many requests|something went wrong)\W*$"
    r"|[45]\d\d (?:(?-i:[A-Z]+_[A-Z]+)|resource has been|(?:not found|unauthorized|forbidden|bad request)\W*$)"
    r"|rate limit (?:reached|exceeded)(?:\W*$|[.:]| for \S*-)|you exceeded your current quota|error[\"']: "
    r"|errno \d+\]|no such file or directory|connection (?:refused|reset|aborted)\b(?![^:]*, )|https?connectionpool\("
    r"|max retries exceeded|(?:invalid|incorrect) api key|this model['’]s maximum context|the server had an error"
    r"|(?:the )?model is (?:currently )?overloaded|\w+' object (?:is not|has no)|list index out of range"
    r"|(?:the )?(?:response|content|prompt) (?:was )?(?:blocked|filtered)(?:\W*$| due to| by safety)|blocked\]$)",
    re.IGNORECASE,
)
_UNABLE = r"I(?: can(?:not|['’]t| not)| won['’]t| will not|(?:['’]m| am) (?:unable|not able) to)"
_REFUSAL = re.compile(
    r"(?:(?:I(?:['’]m| am) )?sorry|I apologi[sz]e|unfortunately|I(?:['’]m| am) afraid)[,.]? (?:but )?"
    rf"(?:{_UNABLE}|I do(?: not|n['’]t) (?:have|see)|as an? |there (?:is|was) no {_INPUT}|something went wrong"
    rf"|{_INPUT} (?:is not|could not|cannot)\b)"
    rf"|{_UNABLE} (?:help|assist|provide|describe|identify|comply|fulfil|generate|create|caption|view|process"
    rf"|analy[sz]e|access|answer|watch|see (?:the |this |any )?{_SOURCE})"
    rf"|I do(?: not|n['’]t) (?:see {_INPUT}|have (?:the ability|access) to)|please (?:provide|upload|attach) {_INPUT}"
    rf"|it (?:seems|looks like) (?:that )?(?:no {_INPUT} (?:was|is) |you (?:did not|didn['’]t|haven['’]t|forgot))"
    r"|(?:as|I(?:['’]m| am)(?: just| only)?) an? (?:AI|(?:large |text-based )?language model)"
    r"(?:,| language| model| assistant| I\b)",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Unwrapped:
    caption: str  # the answer itself if it is plain, and empty if it is a failure
    wrapping: tuple[str, ...] = ()  # the kinds that were taken off, in words for a message
    failure: str | None = None  # what the answer is, if it is no caption


def unwrap(answer: str) -> Unwrapped:
    """The caption in a model's answer. Unwrapping that caption again changes nothing."""
    text = answer.strip()
    found: dict[str, None] = {}
    for _ in range(0 if _is_bare(text) else _DEPTH):
        before = text
        for kind, step in _STEPS:
            if (bare := step(text).strip()) != text:
                text = bare
                found[kind] = None
        # The metrics ignore quotation marks, and a caption may well be a quotation, so alone they are no wrapping.
        if found and (quoted := _QUOTED.fullmatch(text)):
            text = (quoted[1] or quoted[2]).strip()
        if text == before and found:
            text = " ".join(text.split())  # last, since lines tell the steps where things end
        if text == before:
            break
    if _ERROR.match(text):
        return Unwrapped("", tuple(found), "an error message")
    if _REFUSAL.match(text):
        return Unwrapped("", tuple(found), "a refusal")
    if found and not text:
        return Unwrapped("", tuple(found), f"{next(iter(found))} without a caption")
    return Unwrapped(text, tuple(found)) if found else Unwrapped(answer)


def _is_bare(text: str) -> bool:
    if not _PROSE.fullmatch(text) or _SPELLED_MARK.search(text.lower()):
        return False
    has_sign_off = _SENTENCE_END.search(text) and _SIGN_OFF.search(text)
    return not (has_sign_off or _UNMARKED_NOTES.match(text) or _INTRODUCTION.match(text) or _LABEL.match(text))


def _without_prompt(text: str) -> str:
    return _NEXT_TURN.split(_TURN.split(text)[-1], maxsplit=1)[0]


def _without_notes(text: str) -> str:
    """A chat template may hold the opening mark, and an answer that was cut off lacks the closing one."""
    *closed, last = _NOTES_END.split(text)
    if closed:
        last = last.replace("\\n", "\n")  # as a script writes line breaks to keep an answer on one line
    start = next((mark for mark in _NOTES_START.finditer(last) if not _SPOKEN_ASIDE.fullmatch(mark[0])), None)
    answer = last[: start.start()] if start else last
    if closed and not _TOKEN.sub("", answer).strip() and (start := _NOTES_START.search(closed[0])):
        return closed[0][: start.start()]  # the notes follow the caption
    return answer


def _without_unmarked_notes(text: str) -> str:
    """Only a label such as "Caption:" shows where they end."""
    if not _UNMARKED_NOTES.match(text):
        return text if _LABEL.match(text) else _ANSWER_LINE.split(text)[-1]
    _, *labelled = _LATER_LABEL.split(text)
    return labelled[-1] if labelled else ""


def _between_answer_marks(text: str) -> str:
    if _ANSWER_STARTS.search(text):
        for start, end in _ANSWER_MARKS:
            *before, rest = re.split(re.escape(start), text, flags=re.IGNORECASE)
            answer, *after = re.split(re.escape(end), rest, flags=re.IGNORECASE)
            if before and after:
                return answer
    return text


def _without_tokens(text: str) -> str:
    text = _TOKEN.sub(" ", text)
    if "▁" in text or text.count("Ġ") > max(1, text.count(" ") // 2):  # Maltese has the letter Ġ too
        text = _WORD_START.sub(" ", text.replace(" ", ""))
    return _WORD_PIECE.sub("", text)


def _without_markdown(text: str) -> str:
    if fenced := _FENCE.search(text):
        text = fenced[1].strip() or text.replace("```", " ")
    text = _LINE_MARK.sub("", _HEADING.sub("", text))
    if text.startswith("1") and (len(_NUMBERED.findall(text)) > 1 or _FIRST_OF_A_LIST.match(text)):
        text = _NUMBERED.sub("", text)
    return _AROUND_ALL.sub(r"\1\2", _EMPHASIS.sub(r"\2", _LINK.sub(r"\1", text)))


def _without_json(text: str) -> str:
    """An object, as JSON or as Python prints one, that has one text or one that is named as a caption."""
    if not text.startswith("{"):
        return text
    for parse in (partial(json.loads, strict=False), ast.literal_eval):
        with suppress(ValueError, SyntaxError, TypeError, AttributeError, RecursionError, MemoryError):
            texts = {str(key): value for key, value in parse(text).items() if isinstance(value, str) and key != "error"}
            named = [value for key, value in texts.items() if _LABEL.match(f"{key.replace('_', ' ')}: x")]
            [caption] = named or texts.values()
            return caption
    return text


def _without_remarks(text: str) -> str:
    text = _FINAL_ANSWER.split(text)[-1].strip()
    if introduction := _INTRODUCTION.match(text) or _LABEL.match(text):
        text = text[introduction.end() :]
    return _SIGN_OFF.split(text, maxsplit=1)[0]


_STEPS: tuple[tuple[str, Callable[[str], str]], ...] = (
    ("the prompt", _without_prompt),
    ("reasoning", _without_notes),
    ("answer tags", _between_answer_marks),
    ("special tokens", _without_tokens),
    ("Markdown", _without_markdown),
    ("tags", partial(_TAGS.sub, lambda tagged: tagged[2] or " ")),
    ("JSON", _without_json),
    ("reasoning", _without_unmarked_notes),
    ("remarks to the user", _without_remarks),
)
_DEPTH = 20  # layers of one kind; real answers have two or three
