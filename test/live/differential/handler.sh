# handler.sh TAG ID RANK: gives the answer that lies in answers/ to the first payload that holds TAG, and is silent otherwise.
read -r payload
case $payload in *"$1"*) ;; *) exit 0 ;; esac
cd "answers/${2%_*}" || exit 1
mkdir "started-$3" 2> /dev/null || exit 0

# Let the others start, then end well after each one of a lower rank.
sleep "$GAP"
rank=0
while [ "$rank" -lt "$3" ]; do
  if [ -d "started-$rank" ]; then
    for _ in $(seq 100); do [ -e "ended-$rank" ] || sleep 0.05; done
    late=$GAP
  fi
  rank=$((rank + 1))
done
sleep "${late:-0}"

cat "$2.stdout"
cat "$2.stderr" >&2
touch "ended-$3"
code=$(cat "$2.exit")
[ "$code" = never ] && exec sleep 60
exit "$code"
