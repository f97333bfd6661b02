const MOST_KEPT = 1000;

/** A map that forgets its oldest keys, for plugins in a process that runs for weeks and never says what has ended. */
export class Recent<Value> extends Map<string, Value> {
  override set(key: string, value: Value): this {
    this.delete(key);
    if (this.size >= MOST_KEPT) this.delete(this.keys().next().value ?? "");
    return super.set(key, value);
  }

  take(key: string): Value | undefined {
    const value = this.get(key);
    this.delete(key);
    return value;
  }

  /** The value under `key`, made if there is none. Using a key keeps it. */
  open(key: string, make: () => Value): Value {
    const value = this.get(key) ?? make();
    this.set(key, value);
    return value;
  }
}
