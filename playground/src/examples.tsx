interface Props<T> {
  examples: Record<string, T>;
  current: T;
  onPick: (example: T) => void;
}

export function ExamplePicker<T>({ examples, current, onPick }: Props<T>) {
  const shown = Object.keys(examples).find((name) => JSON.stringify(examples[name]) === JSON.stringify(current));
  const pick = (name: string) => {
    const example = examples[name];
    if (example) onPick(example);
  };
  return (
    <label class="examples">
      Example
      <select value={shown ?? ""} onChange={(event) => pick(event.currentTarget.value)}>
        <option value="" hidden>
          Your own
        </option>
        {Object.keys(examples).map((name) => (
          <option value={name}>{name}</option>
        ))}
      </select>
    </label>
  );
}
