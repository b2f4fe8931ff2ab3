"""A real MPD, started for one test."""

import socket
import subprocess

from mpd import MPDClient

from tests.sandbox import wait_until


class Mpd:
    """An MPD with no sound output, which listens on a free loopback port and a private socket."""

    def __init__(self, folder):
        self.folder, self.socket, self.process = folder, str(folder / "socket"), None
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]

    def start(self, music_folder, settings="", wait_for_scan=wait_until):
        (self.folder / "mpd.conf").write_text(f"""
            music_directory "{music_folder}"
            db_file "{self.folder}/database"
            bind_to_address "127.0.0.1"
            bind_to_address "{self.socket}"
            port "{self.port}"
            zeroconf_enabled "no"
            {settings}
            audio_output {{
                type "null"
                name "null"
            }}
        """)
        command = ["mpd", "--no-daemon", "--stderr", self.folder / "mpd.conf"]
        self.process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
        self.client = wait_until(self._connect)
        if "password" in settings:
            self.client.password("secret")
        self.client.update()
        wait_for_scan(lambda: "updating_db" not in self.client.status())

    def stop(self):
        if self.process:
            self.client.disconnect()
            self.process.kill()
            self.process.wait()

    def queue(self):
        return [song["file"] for song in self.client.playlistinfo()]

    def _connect(self):
        client = MPDClient()
        try:
            client.connect(self.socket)
        except OSError:
            return None
        return client
