"""An rpscontest bot: beats the opponent's commonest move. The whole file runs again every round."""

if not input:  # type: ignore[truthy-function]
    counts = {"R": 0, "P": 0, "S": 0}
else:
    counts[str(input)] += 1

output = {"R": "P", "P": "S", "S": "R"}[max("RPS", key=counts.__getitem__)]
