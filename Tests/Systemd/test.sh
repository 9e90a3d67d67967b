#!/usr/bin/env bash
# Runs as root inside the container, with the package and a list of films in /test.
set -uo pipefail
passed=0 failed=0

# check WHAT COMMAND...
check() {
  if "${@:2}" >/tmp/output 2>&1; then
    passed=$((passed + 1))
    echo "ok: $1"
  else
    failed=$((failed + 1))
    echo "FAILED: $1"
    cat /tmp/output
    journalctl -u moviesync -n 10 --no-pager
  fi
}

# Waits for a line in the unit's journal, past or to come.
logged() { grep -m1 -- "$1" < <(timeout 60 journalctl -u moviesync -f -n all -o cat); }
status_has() { syncctl status --json | jq -e "$1"; }
property() { systemctl show moviesync --value -p "$1"; }
as_ordinary() { setpriv --reuid=ordinary --regid=ordinary --clear-groups "$@"; }
as_installer() { setpriv --reuid=installer --regid=installer --clear-groups "$@"; }
exits() { "${@:2}"; (($? == $1)); }

installs() { SUDO_USER=installer dpkg -i /test/moviesync.deb && systemctl is-active moviesync.service moviesync.socket; }
runs_unprivileged() { [[ $(stat -c %U "/proc/$(property MainPID)") == moviesync ]]; }
verifies() { [[ -z $(systemd-analyze verify moviesync.service moviesync.socket 2>&1 | tee /dev/stderr) ]]; }
activates() { systemctl stop moviesync.service && syncctl status && systemctl is-active moviesync.service; }

adds_from_loopback() {
  syncctl add web http://127.0.0.1:8080/sample-films.csv --set interval=3s && logged 'web: run 1 imported' &&
    status_has '.movies == 36'
}

adds_from_home() {
  printf 'title,year\nNorth Pier,2003\n' >/home/ordinary/mine.csv
  (umask 077 && syncctl add mine /home/ordinary/mine.csv 2>&1) | grep 'was copied' && syncctl sync mine --wait &&
    status_has '.movies == 37'
}

has_fields() {
  journalctl MOVIESYNC_FEED=web MOVIESYNC_RUN=1 -o json | jq -es 'length == 2 and all(.PRIORITY == "6")'
}

uses_a_credential() {
  (umask 077 && printf 'reader:sesame-42' | base64 >/root/key)
  mkdir /etc/systemd/system/moviesync.service.d
  printf '[Service]\nLoadCredential=key:/root/key\nWatchdogSec=3\n' >/etc/systemd/system/moviesync.service.d/test.conf
  # shellcheck disable=SC2016 # the daemon fills this in
  systemctl daemon-reload && systemctl restart moviesync &&
    syncctl add private http://127.0.0.1:8081/sample-films.csv --set 'header=Authorization: Basic ${secret:key}' &&
    syncctl sync private --wait && ! journalctl -u moviesync | grep -Ff /root/key &&
    ! grep -rFf /root/key /var/lib/moviesync /etc/moviesync
}

# The port is opened on every address, which the container's own network keeps to loopback.
serves_a_list() {
  local token
  token=$(syncctl listen 0.0.0.0:8087 --json | jq -er .token) && syncctl save old --year ..1960 &&
    busybox wget -qO- "http://127.0.0.1:8087/v1/queries/old?format=ids&token=$token" | grep '^tt' &&
    ! busybox wget -qO- http://127.0.0.1:8087/v1/status && ! as_ordinary cat /etc/moviesync/secrets/web &&
    ! journalctl -u moviesync | grep -F "$token"
}

reloads() {
  printf '[feed later]\nurl = /nowhere\ninterval = manual\n' >/etc/moviesync/conf.d/later.conf
  systemctl reload moviesync && status_has 'any(.feeds[]; .name == "later")'
}

logs_failures_as_errors() { ! syncctl sync later --wait && journalctl --sync && journalctl -p err MOVIESYNC_FEED=later | grep nowhere; }

# survives SIGNAL: the client that asks meanwhile waits, and another process answers it.
survives() {
  local before
  before=$(property MainPID)
  # The watchdog wakes a stopped process as it kills it, in which moment that one could still answer.
  kill "-$1" "$before" && timeout 60 tail -s 0.05 --pid "$before" -f /dev/null && status_has '.movies == 37' &&
    [[ $(property MainPID) != "$before" ]] && systemctl start moviesync
}

stays_down_on_bad_configuration() {
  echo nonsense >/etc/moviesync/conf.d/later.conf
  ! systemctl reload moviesync && systemctl is-active moviesync && ! systemctl restart moviesync &&
    [[ $(property ExecMainStatus)/$(property SubState) == 78/failed ]] &&
    rm /etc/moviesync/conf.d/later.conf && systemctl reset-failed moviesync && systemctl start moviesync
}

reads_the_store() {
  [[ $(setpriv --reuid=installer --regid=installer --init-groups sqlite3 -readonly /var/lib/moviesync/movies.db \
    'SELECT count(*) FROM movies') == 37 ]]
}

# Nothing that an ordinary user can read or ask for names a film, a file or an address of a feed.
shows_nothing_personal() {
  {
    as_ordinary syncctl status --json
    as_ordinary find /var/lib/moviesync /etc/moviesync/conf.d /etc/moviesync/secrets -type f ! -name later.conf -exec cat {} +
  } >/tmp/seen 2>/dev/null
  grep -q '"healthy"' /tmp/seen && ! grep -a 'North Pier\|mine.csv\|127.0.0.1:808[01]' /tmp/seen
}

# The daemon starts again in its own process, which systemd has to follow.
restores() {
  as_installer syncctl log north pier 2003 && syncctl backup /root/whole.tar && syncctl remove mine &&
    as_installer syncctl rate tt0133093 9 && syncctl restore /root/whole.tar && systemctl is-active moviesync &&
    status_has 'any(.feeds[]; .name == "mine" and .listings == 1)' &&
    syncctl profiles --json | jq -e '.[0] | .viewings == 1 and .ratings == 1' && systemctl reload moviesync
}

upgrades() { installs && status_has '.movies == 37'; }
removes() { dpkg -r moviesync && ! systemctl is-active moviesync.service moviesync.socket && reads_the_store; }

migrates() {
  systemctl stop moviesync.socket moviesync.service && rm -r /etc/moviesync/conf.d/* /var/lib/moviesync/{movies.db*,written.jsonl} &&
    gzip -dc /test/movies.db.gz | install -o moviesync -g moviesync -m 644 /dev/stdin /var/lib/moviesync/movies.db &&
    systemctl reset-failed moviesync && systemctl start moviesync && logged 'the store has format 3' &&
    status_has '.movies == 40' && [[ $(stat -c %a /var/lib/moviesync/movies.db) == 640 ]]
}

useradd --create-home ordinary
useradd installer
echo '/:reader:sesame-42' >/tmp/private.conf
busybox httpd -p 127.0.0.1:8080 -h /test
busybox httpd -p 127.0.0.1:8081 -h /test -c /tmp/private.conf

check 'installing starts the service' installs
check 'it runs as its own user' runs_unprivileged
check 'an ordinary user sees the status at once' as_ordinary syncctl status --check
check 'the user who installed it queries with no new login' as_installer syncctl list
check 'systemd-analyze verify is silent' verifies
check "the exposure is at most 1.5:$(systemd-analyze security moviesync | tail -n 1 | cut -d: -f2)" \
  systemd-analyze security --threshold=15 moviesync
check 'the socket starts the service' activates
check 'a feed on loopback is added' adds_from_loopback
check 'a scheduled run follows' logged 'web: run 2 not modified'
check 'the journal has the fields' has_fields
check 'a file in a home folder is copied' adds_from_home
check 'systemctl shows a status line' grep movies <(property StatusText)
check 'a secret comes from a credential' uses_a_credential
check 'the port serves a list to those who have its token' serves_a_list
check 'systemctl reload works' reloads
check 'a failed run has the priority of an error' logs_failures_as_errors
systemctl reset-failed moviesync
check 'it is restarted after SIGKILL' survives KILL
check 'the watchdog restarts it when it hangs' survives STOP
check 'that was the only time that the watchdog fired' test "$(journalctl -u moviesync | grep -c 'Watchdog timeout')" = 1
check 'a bad configuration is not retried' stays_down_on_bad_configuration
check 'a whole backup is restored, and what was written since stays' restores
check 'the user who installed it searches' as_installer syncctl search matrix
check 'that user opens the store' reads_the_store
check 'an ordinary user sees nothing personal' shows_nothing_personal
for command in list 'search matrix' queries sync pause reload 'add imdb --set url=http://127.0.0.1:8080/' 'remove web' 'backup /tmp/copy.db' \
  'save mine' 'listen off' 'secret web' 'log tt0133093' 'profile anna' 'restore /root/whole.tar'; do
  # shellcheck disable=SC2086 # the words of a command
  check "an ordinary user may not $command" exits 6 as_ordinary syncctl $command
done
check 'reinstalling keeps the data' upgrades
check 'removing keeps the data' removes
check 'installing again finds it' upgrades
check 'a store of format 1 is migrated' migrates

echo "systemd: $passed passed, $failed failed"
((failed == 0))
