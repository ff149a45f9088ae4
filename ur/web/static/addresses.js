// The address of each place in the page. It is all in the fragment, which a browser never sends.

/** For each mode, its key in an address, and the field of the place that is the key's value. */
const KEYS = {
  casual: ["play"],
  streak: ["streak", "variant"],
  online: ["room", "room"],
  analysis: ["analyse", "position"],
  review: ["review", "id"],
  retry: ["retry", "id"],
  puzzles: ["puzzle", "position"],
  games: ["games"],
  shared: ["game", "packed"],
  habits: ["habits", "player"],
};

export function addressOf(place) {
  const [key, field] = KEYS[place.mode];
  if (!place[field]) return `#${key}`;
  const parts = new URLSearchParams({ [key]: place[field], ...(place.ply && { ply: place.ply }) });
  return `#${String(parts).replace(/%2C|%2F|%3D/g, decodeURIComponent)}`;
}

/** Null if the address names no place. */
export function placeAt(address) {
  const parts = new URLSearchParams(address.slice(1));
  const [mode, [key, field] = []] = Object.entries(KEYS).find(([, [key]]) => parts.has(key)) ?? [];
  if (!mode) return null;
  return {
    mode,
    ...(parts.get(key) && field && { [field]: parts.get(key) }),
    ply: parseInt(parts.get("ply"), 10) || undefined,
    seat: parts.get("seat") ?? undefined,
  };
}
