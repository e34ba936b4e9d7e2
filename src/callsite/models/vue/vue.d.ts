// Vue's reactive containers, which hand back what they are given.

// `[unwrapped]` stands for naming one in a template.
export interface Ref<T> { value: T; "[unwrapped]"(): T }
export type ComputedRef<T> = Ref<T>
export type WritableComputedRef<T> = Ref<T>
export type ShallowRef<T> = Ref<T>

export function ref<T>(value?: T): Ref<T>
export function shallowRef<T>(value?: T): Ref<T>
export function computed<T>(get: () => T): Ref<T>
export function reactive<T>(target: T): T
export function shallowReactive<T>(target: T): T
export function readonly<T>(target: T): T
export function markRaw<T>(target: T): T
export function toRaw<T>(target: T): T

// `[described]` gives the type that a property is described as having.
export interface PropType<T> { "[described]"(): T }
