// What tRPC passes to a procedure's handler, and to a middleware.

export type ProcedureResolver<Context> = (options: { ctx: Context; [other: string]: any }) => any
