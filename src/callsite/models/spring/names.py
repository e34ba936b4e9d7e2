"""Spring's annotations by what they do, and the methods that it calls on the classes that derive from its own."""

SPRING = r"org\.springframework"
WEB = rf"{SPRING}\.web\.bind\.annotation"
CONTEXT = rf"{SPRING}\.context\.annotation"
FUNCTIONAL = rf"{SPRING}\.web\.(?:servlet\.function|reactive\.function\.server)"
MAPPINGS = "(Request|Get|Post|Put|Patch|Delete)Mapping"

REPOSITORY = rf"{SPRING}\.data\.[a-z\d.]+\.(?!Simple)\w*(?:Repository|Executor)"
REPOSITORY_METHODS = (
    r"(save|delete|insert|remove)(All)?(ById)?(AndFlush|InBatch)?|find(All|One|By|(All)?ById(OrNull)?)|flush"
    r"|get(One|ById|ReferenceById)|exists(ById)?|count|update|search|searchSimilar|find\w*Revisions?"
)
"""What a repository inherits."""

MARKS = {
    CONTEXT: "Primary Fallback Lazy Scope DependsOn Profile Conditional Description Role",
    WEB: "ResponseBody ResponseStatus CrossOrigin SessionAttributes",
    rf"{SPRING}\.web\.context\.annotation": "RequestScope SessionScope ApplicationScope",
    rf"{SPRING}\.core\.annotation": "Order",
    rf"{SPRING}\.lang": "Nullable NonNull",
    rf"{SPRING}\.boot\.autoconfigure\.condition": r"ConditionalOn\w+",
    rf"{SPRING}\.transaction\.annotation": "Transactional",
    rf"{SPRING}\.validation\.annotation": "Validated",
    rf"{SPRING}\.cache\.annotation": "Cacheable CacheEvict CachePut Caching CacheConfig",
    rf"{SPRING}\.scheduling\.annotation": "Async",
    rf"{SPRING}\.(?:retry|resilience)\.annotation": "Retryable",
    rf"{SPRING}\.security\.access\.(?:prepost|annotation)": "(Pre|Post)(Authorize|Filter) Secured",
    rf"{SPRING}\.cloud\.context\.config\.annotation": "RefreshScope",
    rf"{SPRING}\.cloud\.openfeign": "FeignClient",
    rf"{SPRING}\.web\.service\.annotation": "(Http|Get|Post|Put|Patch|Delete)Exchange",
    rf"{SPRING}\.data\.[\w.]*repository(?:\.query)?": (
        "Query NativeQuery Modifying EntityGraph Lock QueryHints Aggregation NoRepositoryBean"
    ),
}
CALLBACKS = {
    WEB: f"{MAPPINGS} ExceptionHandler InitBinder ModelAttribute",
    CONTEXT: "Import ImportResource ImportRuntimeHints ComponentScans? PropertySources?",
    rf"{SPRING}\.[\w.]+": r"Enable\w+",
    rf"{SPRING}\.beans\.factory\.annotation": "Autowired Value Lookup Qualifier",
    rf"{SPRING}\.context\.event": "EventListener",
    rf"{SPRING}\.transaction\.event": "TransactionalEventListener",
    rf"{SPRING}\.modulith(?:\.events)?": "ApplicationModuleListener",
    rf"{SPRING}\.scheduling\.annotation": "Scheduled Schedules",
    rf"{SPRING}\.retry\.annotation": "Recover",
    rf"{SPRING}\.(?:kafka|amqp\.rabbit|jms)\.annotation": "(Kafka|Rabbit|Jms)(Listener|Handler)",
    rf"{SPRING}\.messaging\.(?:handler|simp)\.annotation": "(Message|Subscribe)Mapping MessageExceptionHandler SendTo",
    rf"{SPRING}\.boot\.actuate\.endpoint\.annotation": "Endpoint (Read|Write|Delete)Operation",
    rf"{SPRING}\.boot\.[\w.]+": "EntityScan ConfigurationPropertiesScan ServletComponentScan AutoConfigure[A-Za-z]+",
    rf"{SPRING}\.boot\.(?:[\w.]+\.)?test\.[\w.]+": r"(SpringBoot|WebMvc|WebFlux|Data\w+|Jdbc|Json|RestClient)Test",
    rf"{SPRING}\.test\.context": "ActiveProfiles ContextConfiguration TestPropertySource DynamicPropertySource",
    rf"{SPRING}\.data\.domain": "DomainEvents AfterDomainEventPublication",
    r"org\.aspectj\.lang\.annotation": "Aspect Around Before After AfterReturning AfterThrowing",
}
COMPONENTS = {
    rf"{SPRING}\.stereotype": "Component Service Repository Controller",
    WEB: "RestController (Rest)?ControllerAdvice",
    CONTEXT: "Configuration",
    rf"{SPRING}\.boot(?:\.autoconfigure)?": "SpringBootApplication SpringBootConfiguration AutoConfiguration",
    rf"{SPRING}\.boot\.test\.context": "TestConfiguration TestComponent",
    r"com\.netflix\.graphql\.dgs": "DgsComponent",
}
DATA = {
    rf"{SPRING}\.boot\.context\.properties": "ConfigurationProperties",
    rf"{SPRING}\.data\.[\w.]+\.(?:mapping|annotations|core|schema)": "Document Table RedisHash Node",
}
OTHERS = {
    r"org\.aspectj\.lang\.annotation": "Pointcut",
    CONTEXT: "Bean",
    WEB: "RequestMethod RequestBody RequestParam RequestHeader RequestPart PathVariable CookieValue",
    rf"{SPRING}\.context": "Application(Context|Event|EventPublisher|Listener) ConfigurableApplicationContext",
    rf"{SPRING}\.beans\.factory": "(Bean|Object)Factory ObjectProvider (Initializing|Disposable|Factory)Bean",
    rf"{SPRING}\.boot": "CommandLineRunner ApplicationRunner SpringApplication",
    rf"{SPRING}\.http": "ResponseEntity HttpEntity RequestEntity",
    rf"{SPRING}\.data\.domain": "Page Slice Pageable PageRequest Sort AbstractAggregateRoot",
    rf"{SPRING}\.data\.repository": "(List)?(Crud|PagingAndSorting)Repository",
    rf"{SPRING}\.data\.jpa\.repository": "JpaRepository JpaSpecificationExecutor",
    FUNCTIONAL: "router coRouter RouterFunctions? RequestPredicates ServerRequest ServerResponse",
    rf"{FUNCTIONAL}\.RouterFunctions": "route nest",
    rf"{SPRING}\.test\.web\.servlet\.request\.MockMvcRequestBuilders": (
        "get post put patch delete head options multipart request"
    ),
}

PLAIN_TAKERS = (
    rf"{SPRING}\.(.*\.(getBean\w*|publishEvent|standaloneSetup|SpringApplication\.run|Import|ContextConfiguration"
    r"|\w+Test|Mock(ito)?Bean|SpyBean|ConditionalOn\w+)|boot\.runApplication)"
)
DATA_TAKERS = rf"{SPRING}\.(?!aop|jmx|remoting|cglib|scripting|expression|.*Reflection|.*Method|.*Proxy).*"
"""All but what calls methods by reflection."""

_CALLED = {
    "CommandLineRunner|ApplicationRunner": "run",
    "InitializingBean": "afterPropertiesSet",
    "DisposableBean": "destroy",
    "SmartInitializingSingleton": "afterSingletonsInstantiated",
    "(Smart)?Lifecycle": "start|stop|isRunning|isAutoStartup|isPauseable|getPhase",
    "FactoryBean": "getObject|getObjectType|isSingleton",
    "Bean(Factory)?PostProcessor": r"postProcess\w+",
    "(ApplicationContext|ApplicationEventPublisher|BeanFactory|BeanName|Environment|MessageSource)Aware": r"set\w+",
    "(Priority)?Ordered": "getOrder",
    "ApplicationListener": "onApplicationEvent|supportsAsyncExecution",
    "ApplicationEvent": "getSource|getTimestamp",
    "Condition": "matches",
    "Converter": "convert|andThen",
    "Formatter": "parse|print",
    "Validator": "supports|validate|validateObject",
    "(Async)?HandlerInterceptor": "preHandle|postHandle|afterCompletion|afterConcurrentHandlingStarted",
    "HandlerMethodArgumentResolver": "supportsParameter|resolveArgument",
    "Web(Mvc|Flux)Configurer": r"(add|configure|extend|get)\w+",
    "WebFilter": "filter",
    "OncePerRequestFilter|GenericFilterBean": (
        r"doFilter\w*|shouldNotFilter\w*|init\w*|destroy|afterPropertiesSet|isAsync\w+|createEnvironment"
        r"|[gs]et(AlreadyFilteredAttributeName|BeanName|Environment|Filter(Config|Name)|ServletContext)"
    ),
    "ResponseEntityExceptionHandler": r"(handle|create)\w+|[gs]etMessageSource",
    "UserDetailsService": "loadUserByUsername",
    "AuthenticationProvider": "authenticate|supports",
    "AuthenticationEntryPoint": "commence",
    "AccessDeniedHandler": "handle",
    "HealthIndicator": "health|getHealth",
    "RowMapper": "mapRow",
    "AuditorAware": "getCurrentAuditor",
    "RuntimeHintsRegistrar": "registerHints",
}
BASE_MEMBERS = {
    REPOSITORY: REPOSITORY_METHODS,
    **{rf"{SPRING}\.(?!ai\.|batch\.|integration\.)[a-z.]+\.(?:{base})": members for base, members in _CALLED.items()},
}
