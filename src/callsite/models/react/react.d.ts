// React's hooks and wrappers, which hand back what they are given. `lazy`, `use` and `useContext` are in hooks.py.

export interface FunctionComponent<P> { (props: P): any }
export type FC<P> = FunctionComponent<P>
export type ComponentType<P> = FunctionComponent<P>
export type PropsWithChildren<P> = P
export type PropsWithoutRef<P> = P
export interface RefObject<T> { current: T }
export type MutableRefObject<T> = RefObject<T>
export type Ref<T> = RefObject<T>
export type ForwardedRef<T> = RefObject<T>
export interface Context<T> {
  Provider(props: { value: T }): any
  Consumer(props: { children: (value: T) => any }): any
}
export type Dispatch<A> = (action: A) => void
declare class State<T> { set(next: SetStateAction<T>): void; dispatch(action: T): void }
export type SetStateAction<T> = T | ((last: T) => T)
export declare class Component<P, S> { constructor(props?: P, context?); props: P; state: S }
export declare class PureComponent<P, S> extends Component<P, S> {}

export function createContext<T>(initial?: T): Context<T>
export function useState<T>(initial?: T | (() => T)): [T, State<T>["set"]]
export function useReducer<S, A>(reducer: (state: S, action: A) => S, initial?, init?): [S, State<A>["dispatch"]]
export function useRef<T>(initial?: T): RefObject<T>
export function createRef<T>(): RefObject<T>
export function useImperativeHandle<T>(ref: RefObject<T>, create: () => T, inputs?): void
export function useMemo<T>(make: () => T, inputs?): T
export function useCallback<T>(callback: T, inputs?): T
export function useEffectEvent<T>(callback: T): T
export function useDeferredValue<T>(value: T, initial?): T
export function useSyncExternalStore<T>(subscribe, snapshot: () => T, onServer?): T
export function cache<T>(compute: T): T
export function memo<T>(component: T, compare?): T
export function forwardRef<R, P>(render: (props: P, ref: RefObject<R>) => any): FunctionComponent<P>
