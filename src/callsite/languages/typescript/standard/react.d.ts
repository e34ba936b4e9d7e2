// React's hooks and wrappers, which hand back what they are given.

export interface FunctionComponent<P> { (props: P): any }
export type FC<P> = FunctionComponent<P>
export type ComponentType<P> = FunctionComponent<P>
export type PropsWithChildren<P> = P
export interface RefObject<T> { current: T }
export type MutableRefObject<T> = RefObject<T>
export interface Context<T> { Provider(props: { value: T }): any }
export declare class Component<P, S> { props: P; state: S }
export declare class PureComponent<P, S> extends Component<P, S> {}

export function createContext<T>(initial: T): Context<T>
export function useContext<T>(context: Context<T>): T
export function useState<T>(initial?: T | (() => T)): [T, (next: T | ((last: T) => T)) => void]
export function useRef<T>(initial?: T): RefObject<T>
export function createRef<T>(): RefObject<T>
export function useMemo<T>(make: () => T, inputs?): T
export function useCallback<T>(callback: T, inputs?): T
export function useSyncExternalStore<T>(subscribe, snapshot: () => T, onServer?): T
export function memo<T>(component: T, compare?): T
export function forwardRef<R, P>(render: (props: P, ref: RefObject<R>) => any): FunctionComponent<P>
export function lazy<T>(load: () => Promise<{ default: T }>): T
