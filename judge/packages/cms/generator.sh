# Stands in for a generator that is a link to the system's echo. Each line of GEN is then an input.
exec /bin/echo "$@"
