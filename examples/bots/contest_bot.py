"""An rpscontest bot: beats the opponent's commonest move. The whole file runs again every round."""

last = str(input)
if last == "":
    counts = {"R": 0, "P": 0, "S": 0}
if last != "":
    counts[last] += 1

output = {"R": "P", "P": "S", "S": "R"}[max("RPS", key=counts.__getitem__)]
