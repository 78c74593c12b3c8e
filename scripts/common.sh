# Shared by the scripts that run a command beside throw-away servers. Everything lives in $dir, and listens on loopback.
set -euo pipefail
export PATH="$PATH:/usr/sbin"
[ $# -gt 0 ] || { echo "Usage: $0 COMMAND [ARGUMENT...]" >&2; exit 2; }

dir=$(mktemp -d)
password=$(od -An -N12 -tx1 /dev/urandom | tr -d ' ')
last_port=$((20000 + RANDOM % 10000))
crash_signal=KILL

require() {
  command -v "$1" >/dev/null || { echo "$1 is not installed: apt-get install $2" >&2; exit 1; }
}

# Sets $port to one that nothing listens on.
next_port() {
  last_port=$((last_port + 1))
  while (exec 3<>"/dev/tcp/127.0.0.1/$last_port") 2>/dev/null; do last_port=$((last_port + 1)); done
  port=$last_port
}

# define_server NAME READY COMMAND...: writes $dir/NAME/control, which takes "start" or "kill". The server is up once
# its log has a line with READY. Tests of crashes call the same script.
define_server() {
  local home="$dir/$1" ready=$2
  shift 2
  mkdir -p "$home"
  cat >"$home/control" <<SCRIPT
#!/usr/bin/env bash
cd "$home"
alive() { ps -o stat= -p "\$1" | grep -qv Z; }
if [ "\$1" = start ]; then
  : >log
  $(printf '%q ' "$@") >>log 2>&1 </dev/null &
  echo \$! >process
  until grep -q '$ready' log; do
    { alive \$! && [ \$SECONDS -lt 180 ]; } || { cat log >&2; exit 1; }
    sleep 0.1
  done
elif [ -f process ]; then
  process=\$(cat process)
  rm process
  kill -$crash_signal "\$process" 2>/dev/null
  while alive "\$process"; do sleep 0.05; done
fi
SCRIPT
  chmod +x "$home/control"
}

# The SQL that adds the database and user "kindred" to MariaDB or MySQL.
cat >"$dir/init.sql" <<SQL
CREATE DATABASE IF NOT EXISTS kindred;
CREATE USER IF NOT EXISTS kindred@'127.0.0.1' IDENTIFIED BY '$password';
GRANT ALL ON *.* TO kindred@'127.0.0.1' WITH GRANT OPTION;
SQL

# Makes a MariaDB data directory. Each server has its own tmpdir, since one that starts deletes the tables that it finds there.
install_mariadb() {
  require mariadbd mariadb-server
  mariadb-install-db --no-defaults --datadir="$1" --user="$(id -un)" --tmpdir="$dir" --skip-test-db >"$dir/log" 2>&1 ||
    { cat "$dir/log" >&2; exit 1; }
}

# Makes one in $dir/seed that has the user already, for several servers to start from.
seed_mariadb() {
  install_mariadb "$dir/seed"
  (echo 'FLUSH PRIVILEGES;' && cat "$dir/init.sql") |
    mariadbd --no-defaults --datadir="$dir/seed" --user="$(id -un)" --tmpdir="$dir" --bootstrap >"$dir/log" 2>&1 ||
    { cat "$dir/log" >&2; exit 1; }
}

# PostgreSQL and PgBouncer refuse to run as root. Sets $as_owner, which runs a command as the owner of the directory.
give_to_postgres() {
  as_owner=(env)
  if [ "$(id -u)" = 0 ]; then
    as_owner=(setpriv --reuid=postgres --regid=postgres --clear-groups)
    chmod 711 "$dir"
    chown -R postgres "$1"
  fi
}

# define_mysql PROGRAM NAME [OPTION...]: mariadbd or mysqld, on the data in $dir/NAME/data. Sets $url.
define_mysql() {
  local program=$1 name=$2 home="$dir/$2"
  shift 2
  next_port
  define_server "$name" 'ready for connections' "$program" --no-defaults --datadir="$home/data" --user="$(id -un)" \
    --bind-address=127.0.0.1 --port="$port" --socket="$home/socket" --pid-file="$home/pid" --tmpdir="$home" \
    --skip-name-resolve "$@"
  url="jdbc:mysql://127.0.0.1:$port/kindred?user=kindred&password=$password"
}

clean_up() {
  for control in "$dir"/*/control; do
    [ ! -f "$control" ] || "$control" kill
  done
  rm -rf "$dir"
}
trap clean_up EXIT
