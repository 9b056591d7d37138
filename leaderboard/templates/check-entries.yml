# For a board at the top of its repository. It needs no references and no secrets.
name: Check entries

# With this event GitHub runs the repository's own copy of this file, so a pull request cannot turn the check off.
# Nothing of a pull request may ever be run here: its entries are only read.
on: pull_request_target

permissions:
  contents: read

env:
  # `ctxcap leaderboard update --install-from git+https://HOST/OWNER/ctxcap@COMMIT` sets this.
  CTXCAP_SOURCE: {{ source | tojson }}
{% raw %}
  PULL_REQUEST: ${{ github.event.pull_request.number }}
  COMMIT: ${{ github.event.pull_request.head.sha }}
{% endraw %}

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install ctxcap without its heavy dependencies
        run: |
          pip install --no-deps "${CTXCAP_SOURCE:?Set it at the top of this workflow.}"
          pip install chardet click jinja2 msgspec numpy platformdirs snowballstemmer tqdm
      - name: Refuse any change outside entries/
        run: |
          git fetch --no-tags origin "pull/$PULL_REQUEST/head"
          git diff --exit-code --name-only --no-renames "HEAD...$COMMIT" -- . ':(exclude)entries/'
      - name: Check the entries
        run: |
          git restore --source "$COMMIT" -- entries
          ctxcap leaderboard check .
