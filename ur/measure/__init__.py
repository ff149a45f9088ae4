"""Loss against perfect play: the regret of a policy, and the depth benchmark. The public names are in `ur`."""
