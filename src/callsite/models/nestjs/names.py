"""The names of Nest's decorators of routes, and of the interfaces whose methods it calls."""

VERBS = "Get Post Put Patch Delete Head Options All"
CONTRACTS = {
    "CanActivate": "canActivate",
    "NestInterceptor": "intercept",
    "PipeTransform": "transform",
    "(Ws|Rpc)?ExceptionFilter": "catch",
    "NestMiddleware": "use",
    "NestModule": "configure",
    "OnModuleInit": "onModuleInit",
    "OnModuleDestroy": "onModuleDestroy",
    "OnApplicationBootstrap": "onApplicationBootstrap",
    "BeforeApplicationShutdown": "beforeApplicationShutdown",
    "OnApplicationShutdown": "onApplicationShutdown",
    "OnGatewayInit": "afterInit",
    "OnGatewayConnection": "handleConnection",
    "OnGatewayDisconnect": "handleDisconnect",
    "I(Command|Query)Handler": "execute",
    "IEventHandler": "handle",
}
"""The interfaces of one method. Nest calls the method by its name, whether or not a class lists the interface."""
