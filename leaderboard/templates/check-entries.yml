# For a board at the top of its repository. It needs no references and no secrets, so it is safe for forks.
name: Check entries

on: pull_request

permissions:
  contents: read

env:
  # As pip takes it, such as git+https://HOST/OWNER/ctxcap@COMMIT.
  CTXCAP_SOURCE: {{ source | tojson }}

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install ctxcap without its heavy dependencies
        run: |
          pip install --no-deps "${CTXCAP_SOURCE:?Set it at the top of this workflow.}"
          pip install chardet click jinja2 msgspec numpy platformdirs snowballstemmer tqdm
      - name: Refuse changes to the pins, and files where the keeper's references lie
        run: git diff --exit-code --name-only HEAD^1 HEAD -- board.json private
      - name: Check the entries
        run: ctxcap leaderboard check .
