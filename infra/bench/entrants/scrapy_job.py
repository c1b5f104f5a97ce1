"""scrapy_job.py JOB LIST OUT [CONCURRENCY]. With no concurrency, every setting that bears on fetching is Scrapy's default."""

import sys

import scrapy
from scrapy.crawler import CrawlerProcess

job, listing, out, *width = sys.argv[1:]


class Pages(scrapy.Spider):
    name = "pages"
    with open(listing, encoding="utf-8") as lines:
        start_urls = lines.read().split()

    def parse(self, response):
        if job == "extract":
            texts = lambda selector: [match.xpath("string()").get() for match in response.css(selector)]
            first = lambda selector: response.css(selector).xpath("string()").get()
            yield {"url": response.url, "data": {"title": first("title"), "heading": first("h1"), "sections": texts("h2")}}
            return
        yield {"url": response.url, "status": response.status, "body": response.text}
        if job == "site":
            links = {href.partition("#")[0] for href in response.css("a::attr(href)").getall()}
            yield from response.follow_all(links - {""})


settings = {"FEEDS": {out: {"format": "jsonlines"}}, "LOG_LEVEL": "WARNING", "TELNETCONSOLE_ENABLED": False}
if width:
    most = int(width[0])
    settings |= {"CONCURRENT_REQUESTS": most, "CONCURRENT_REQUESTS_PER_DOMAIN": most, "COOKIES_ENABLED": False}

process = CrawlerProcess(settings)
process.crawl(Pages)
process.start()
