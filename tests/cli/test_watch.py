"""`check --watch`, as a real process."""

import signal
import subprocess
import sys
import threading

from stories import lay_out, put, run, scene

# A shell starts a background job with Ctrl-C ignored, and its children inherit that.
START = """
import signal
from storygraph.cli.main import main
signal.signal(signal.SIGINT, signal.default_int_handler)
main()
"""


def test_each_save_is_checked_until_ctrl_c(tmp_path):
    lay_out(tmp_path, scene("flood", "dies ada"), scene("wake"))
    command = [sys.executable, "-c", START, "-C", str(tmp_path), "check", "--watch"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8") as process:
        rescue = threading.Timer(120, process.kill)
        rescue.start()

        def says(words):
            return any(words in line for line in process.stdout)

        try:
            assert says("No findings.")
            put(tmp_path, "facts/wake.yaml", "facts: [{fact: acts")
            assert says("facts/wake.yaml:1: this is not valid YAML")
            put(tmp_path, "facts/wake.yaml", "facts: [{fact: acts, who: ada}]")
            assert says("1 error, 0 warnings.")
            put(tmp_path, "rules/mine.cypher", "RETURN 1 AS one")
            assert says("rules/mine.cypher: ")
            process.send_signal(signal.SIGINT)
            assert "Traceback" not in process.stdout.read()
            assert process.wait() == 0
        finally:
            rescue.cancel()
            process.kill()


def test_json_is_one_document_so_it_cannot_be_watched(tmp_path):
    assert run(lay_out(tmp_path), "check", "--watch", "--json").code == 2
