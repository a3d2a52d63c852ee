#!/bin/bash
# A private desktop for one window: display, session bus, window manager, notifications, keychain and WebDriver.
# Usage: desktop.sh FOLDER PORT, as the leader of a new process group. It prints its DISPLAY once it is ready,
# and ends the whole group when its input closes, so nothing outlives a test that was killed.
set -eu
trap 'kill 0' EXIT
cd "$1"
exec 3>&1 >>desktop.log 2>&1

export HOME=$PWD XDG_RUNTIME_DIR=$PWD/run DBUS_SESSION_BUS_ADDRESS=unix:path=$PWD/bus PATH=$PWD/bin:$PATH
export GDK_BACKEND=x11 NO_AT_BRIDGE=1 LANG=C.UTF-8 TAURI_WEBVIEW_AUTOMATION=true TAURI_AUTOMATION=true
unset WAYLAND_DISPLAY XDG_CONFIG_HOME XDG_DATA_HOME XDG_CACHE_HOME XDG_CURRENT_DESKTOP
mkdir -m 700 run bin

await() {
  for _ in $(seq 1200); do
    if "$@" >/dev/null 2>&1; then return; fi
    sleep 0.05
  done
  echo "never succeeded: $*"
  exit 1
}
on_bus() { dbus-send --session --print-reply --dest="$1" / org.freedesktop.DBus.Peer.Ping; }

# The browser is a file that lists the links it was given.
cat >bin/xdg-open <<'END'
#!/bin/sh
printf '%s\n' "$1" >>"$HOME/links"
END
chmod +x bin/xdg-open

# No service folders, so the bus starts nothing of the machine's own.
cat >bus.conf <<END
<busconfig>
  <type>session</type>
  <listen>$DBUS_SESSION_BUS_ADDRESS</listen>
  <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>
END
cat >openbox.xml <<'END'
<openbox_config xmlns="http://openbox.org/3.4/rc">
  <theme><keepBorder>no</keepBorder></theme>
  <applications><application class="*"><decor>no</decor></application></applications>
  <keyboard><keybind key="A-F4"><action name="Close"/></keybind></keyboard>
</openbox_config>
END
cat >dunstrc <<'END'
[global]
markup = full
stack_duplicates = false
[every]
summary = "*"
timeout = 0
END

dbus-daemon --nofork --config-file=bus.conf &
Xvfb -displayfd 4 -screen 0 1440x900x24 -fbdir . -nolisten tcp -noreset 4>display &
await test -s display
DISPLAY=:$(cat display)
export DISPLAY
await on_bus org.freedesktop.DBus

openbox --config-file openbox.xml --startup "touch '$PWD/managed'" &
stdbuf -oL dunst -config dunstrc -print >notifications &
printf test | gnome-keyring-daemon --foreground --unlock --components=secrets &
WebKitWebDriver --port="$2" &
await test -e managed
await on_bus org.freedesktop.Notifications
await on_bus org.freedesktop.secrets
await bash -c ": </dev/tcp/127.0.0.1/$2"

echo "$DISPLAY" >&3
cat >/dev/null
