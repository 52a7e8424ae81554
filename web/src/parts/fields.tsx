import type { ComponentChildren, VNode } from "preact";
import { useId } from "preact/hooks";

/** A value, and what it is shown as. */
export type Option = readonly [value: string, text: string];

interface FieldProps<Value> {
  label: string;
  value: Value;
  onChange: (value: Value) => void;
}

export function Select(
  props: FieldProps<string> & { options: readonly Option[]; isWide?: boolean },
): VNode {
  const id = useId();
  return (
    <div class={props.isWide ? "field wide" : "field"}>
      <label for={id}>{props.label}</label>
      <select id={id} value={props.value} onChange={(it) => props.onChange(it.currentTarget.value)}>
        {props.options.map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
    </div>
  );
}

/** The whole numbers from 1. */
export function Count(props: FieldProps<number> & { most: number }): VNode {
  const counts = Array.from({ length: props.most }, (_, index) => String(index + 1));
  return (
    <Select
      label={props.label}
      value={String(props.value)}
      options={counts.map((count) => [count, count])}
      onChange={(count) => props.onChange(Number(count))}
    />
  );
}

export function TextField(
  props: FieldProps<string> & {
    placeholder?: string;
    suggestions?: readonly string[];
    isWide?: boolean;
    isCode?: boolean;
  },
): VNode {
  const [id, list] = [useId(), useId()];
  return (
    <div class={props.isWide ? "field wide" : "field"}>
      <label for={id}>{props.label}</label>
      <input
        id={id}
        type="text"
        class={props.isCode ? "code" : undefined}
        value={props.value}
        placeholder={props.placeholder}
        list={list}
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        onInput={(it) => props.onChange(it.currentTarget.value)}
      />
      <datalist id={list}>
        {props.suggestions?.map((it) => (
          <option key={it} value={it} />
        ))}
      </datalist>
    </div>
  );
}

export function Checkbox(props: FieldProps<boolean>): VNode {
  return (
    <label class="tick">
      <input
        type="checkbox"
        checked={props.value}
        onChange={(it) => props.onChange(it.currentTarget.checked)}
      />
      {props.label}
    </label>
  );
}

/** A few options, all in view. */
export function Choices(props: FieldProps<string> & { options: readonly Option[] }): VNode {
  const name = useId();
  return (
    <fieldset class="choices">
      <legend>{props.label}</legend>
      {props.options.map(([value, text]) => (
        <label key={value}>
          <input
            type="radio"
            name={name}
            checked={value === props.value}
            onChange={() => props.onChange(value)}
          />
          {text}
        </label>
      ))}
    </fieldset>
  );
}

/** A row of fields, which Enter submits. */
export function Form(props: {
  onSubmit: () => void;
  class?: string;
  children: ComponentChildren;
}): VNode {
  return (
    <form
      class={props.class ?? "row"}
      onSubmit={(event) => {
        event.preventDefault();
        props.onSubmit();
      }}
    >
      {props.children}
    </form>
  );
}
