// What needs no import. Only members whose results or callbacks carry types are listed: any other is still outside.
// The installed compiler's own declarations give the rest their types.
// `[element]` stands for taking one value from an iterator.

type Partial<T> = T; type Required<T> = T; type Readonly<T> = T; type NonNullable<T> = T; type NoInfer<T> = T
type Pick<T, K> = T; type Omit<T, K> = T; type Exclude<T, U> = T; type Extract<T, U> = T
type Parameters<F> = any; type ConstructorParameters<F> = any; type ThisType<T> = never
type ReturnType<F> = any; type InstanceType<F> = any; type Awaited<T> = any
type Lowercase<T> = string; type Uppercase<T> = string; type Capitalize<T> = string; type PropertyKey = string
type ReadonlyArray<T> = T[]; type ReadonlyMap<K, V> = Map<K, V>; type ReadonlySet<T> = Set<T>
interface Record<K, V> { [key: string]: V }
interface ArrayLike<T> { [index: number]: T; length: number }

interface IteratorResult<T> { value: T; done: boolean }
interface Iterable<T> { [Symbol.iterator](): Iterator<T> }
interface AsyncIterable<T> { [Symbol.asyncIterator](): AsyncIterator<T> }
interface Iterator<T> extends Iterable<T> { "[element]"(): T; next(): IteratorResult<T>; toArray(): T[] }
interface AsyncIterator<T> extends AsyncIterable<T> { "[element]"(): T; next(): Promise<IteratorResult<T>> }
type IterableIterator<T> = Iterator<T>; type AsyncIterableIterator<T> = AsyncIterator<T>
interface Generator<T, R = never> extends Iterator<T> { next(): IteratorResult<T | R> }
interface AsyncGenerator<T, R = never> extends AsyncIterator<T> { next(): Promise<IteratorResult<T | R>> }

declare class Object {
  toString(): string; toLocaleString(): string; hasOwnProperty(key): boolean; valueOf(): any
  isPrototypeOf(other): boolean; propertyIsEnumerable(key): boolean
  static keys(object): string[]; static getOwnPropertyNames(object): string[]
  static values<T>(object: Record<string, T>): T[]
  static entries<T>(object: Record<string, T>): [string, T][]
  static fromEntries<T>(entries: Iterable<[any, T]>): Record<string, T>
  static assign<T, U>(target: T, source: U): T & U
  static assign<T, U, V>(target: T, first: U, second: V, ...rest): T & U & V
  static hasOwn(object, key): boolean; static is(one, other): boolean
  static freeze<T>(object: T): T; static seal<T>(object: T): T
  static defineProperty<T>(object: T, key, descriptor): T
  static create(prototype, properties?): any; static getPrototypeOf(object): any; static setPrototypeOf(object, to): any
}
declare class Function { name: string; length: number; call(...given): any; apply(...given): any; bind(...given): any }
declare class Symbol { description: string }
declare abstract class Boolean {} // abstract, so that it has no members but those of any object
declare class Number { toFixed(digits?): string; toPrecision(digits?): string }
declare class String implements Iterable<string> {
  [index: number]: string
  length: number
  at(index): string; charAt(index): string; charCodeAt(index): number; concat(...more): string; normalize(form?): string
  slice(start?, end?): string; substring(start, end?): string; substr(start, length?): string; repeat(count): string
  trim(): string; trimStart(): string; trimEnd(): string; padStart(to, fill?): string; padEnd(to, fill?): string
  toLowerCase(): string; toUpperCase(): string; split(separator, limit?): string[]
  replace(pattern, by: string | ((match: string, ...groups: string[]) => string)): string
  replaceAll(pattern, by: string | ((match: string, ...groups: string[]) => string)): string
  match(pattern): string[]; matchAll(pattern): Iterator<string[]>
  indexOf(text, from?): number; includes(text): boolean; startsWith(text): boolean; endsWith(text): boolean
}
declare class RegExp { source: string; exec(text): string[]; test(text): boolean }
declare class Date { static now(): number; getTime(): number; toISOString(): string }
declare class Error { name: string; message: string; stack: string; cause: any }
declare class TypeError extends Error {}
declare class RangeError extends Error {}
declare class SyntaxError extends Error {}
interface ProxyHandler { get?(target: any, key: string, receiver: any): any; set?(target: any, key: string, value: any): any }
declare class Proxy { constructor(target, handler: ProxyHandler) }
declare namespace JSON { function parse(text, reviver?): any; function stringify(value, replacer?, space?): string }
declare namespace Reflect { function get(...given): any; function apply(...given): any; function construct(...given): any }
declare function fetch(resource, options?): Promise<Response>
declare function structuredClone<T>(value: T): T
declare function eval(code): any
interface ImportMeta { [key: string]: any; url: string; dirname: string; filename: string; resolve(specifier): string }

declare class Array<T> implements Iterable<T>, AsyncIterable<T>, ArrayLike<T> {
  [index: number]: T
  length: number
  static isArray(value): value is any[]
  static from<T>(items: Iterable<T>): T[]
  static from<T, U>(items: Iterable<T>, map: (item: T, index: number) => U): U[]
  static of<T>(...items: T[]): T[]
  at(index): T; pop(): T; shift(): T; push(...items: T[]): number; unshift(...items: T[]): number
  slice(start?, end?): T[]; splice(start, count?, ...items: T[]): T[]; concat<U = never>(...more: (U | U[])[]): (T | U)[]
  reverse(): T[]; toReversed(): T[]; fill<U>(value: U): (T | U)[]; join(separator?): string; flat(depth?): any[]
  includes(item: T): boolean; indexOf(item: T): number
  sort(compare?: (a: T, b: T) => number): T[]; toSorted(compare?: (a: T, b: T) => number): T[]
  forEach(visit: (item: T, index: number, all: T[]) => void, self?): void
  map<U>(change: (item: T, index: number, all: T[]) => U, self?): U[]
  flatMap<U>(change: (item: T, index: number, all: T[]) => U[], self?): U[]
  filter<S = T>(keep: (item: T, index: number, all: T[]) => item is S, self?): S[]
  find<S = T>(matches: (item: T, index: number, all: T[]) => item is S, self?): S
  findLast<S = T>(matches: (item: T, index: number) => item is S): S
  findIndex(matches: (item: T, index: number) => unknown): number
  findLastIndex(matches: (item: T, index: number) => unknown): number
  some(matches: (item: T, index: number, all: T[]) => unknown, self?): boolean
  every(matches: (item: T, index: number, all: T[]) => unknown, self?): boolean
  reduce<U = never>(step: (sum: T, item: T, index: number) => U): T | U
  reduce<U>(step: (sum: U, item: T, index: number) => U, first: U): U
  reduceRight<U>(step: (sum: U, item: T, index: number) => U, first?: U): U
  keys(): Iterator<number>; values(): Iterator<T>; entries(): Iterator<[number, T]>
}
declare class Map<K, V> implements Iterable<[K, V]> {
  constructor(entries?: Iterable<[K, V]>)
  size: number
  get(key: K): V; set(key: K, value: V): this; has(key: K): boolean
  forEach(visit: (value: V, key: K) => void): void
  keys(): Iterator<K>; values(): Iterator<V>; entries(): Iterator<[K, V]>
}
declare class Set<T> implements Iterable<T> {
  constructor(items?: Iterable<T>)
  size: number
  add(item: T): this; has(item: T): boolean; forEach(visit: (item: T) => void): void
  keys(): Iterator<T>; values(): Iterator<T>; entries(): Iterator<[T, T]>
}
declare class WeakMap<K, V> { get(key: K): V; set(key: K, value: V): this }
declare class WeakRef<T> { constructor(target: T); deref(): T }

// What a method of a promise infers for its own type variables is awaited.
interface PromiseLike<T> { then<U = T, V = never>(done?: (value: T) => U, failed?: (reason: any) => V): PromiseLike<U | V> }
interface PromiseSettledResult<T> { status: string; value: T; reason: any }
declare class Promise<T> {
  constructor(start: (resolve: (value: T) => void, reject: (reason?: any) => void) => void)
  then<U = T, V = never>(done?: (value: T) => U, failed?: (reason: any) => V): Promise<U | V>
  catch<V = never>(failed?: (reason: any) => V): Promise<T | V>
  finally(always?: () => void): Promise<T>
  static resolve<T>(value?: T): Promise<Awaited<T>>
  static reject(reason?): Promise<never>
  static all<T>(values: Iterable<T>): Promise<Awaited<T>[]>
  static allSettled<T>(values: Iterable<T>): Promise<PromiseSettledResult<Awaited<T>>[]>
  static race<T>(values: Iterable<T>): Promise<Awaited<T>>
  static any<T>(values: Iterable<T>): Promise<Awaited<T>>
}

// The macros of Vue and the runes of Svelte, which their compilers replace.
declare function defineProps<T>(): T
declare function withDefaults<T>(props: T, defaults: any): T
declare const $state: { <T>(initial?: T): T; raw<T>(initial?: T): T; snapshot<T>(state: T): T }
declare const $derived: { <T>(value: T): T; by<T>(compute: () => T): T }
declare function $bindable<T>(fallback?: T): T
declare function $props(): any
